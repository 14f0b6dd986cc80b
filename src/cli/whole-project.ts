import { asFullCheckout } from '../disk/left-out.ts'
import { readPolicy } from '../engine/policy.ts'
import type { ReportOptions } from './options.ts'
import { openWorkspace } from './workspace.ts'

/** For a command that writes files to commit. It must also know of the files that this checkout leaves out. */
export async function openWholeProject(root: string, options: Omit<ReportOptions, 'format'>) {
  const { tree: onDisk, scope } = await openWorkspace(root, options)
  const tree = asFullCheckout(root, onDisk)
  return { tree, scope: options.config === undefined ? { ...scope, policy: await readPolicy(tree, options) } : scope }
}
