import { classify } from '../../agents/catalog.ts'
import type { HookProtocol } from '../../agents/record.ts'
import { BASELINE_PATH } from '../../core/own-names.ts'
import { isInDependency } from '../../core/paths.ts'
import type { Tree } from '../../core/tree.ts'
import { git } from '../../disk/git.ts'
import { gitFolder } from '../../disk/locations.ts'
import { landingPlaceIn } from '../../disk/write.ts'
import { TextCache } from '../../surface/text-cache.ts'
import { agentFilesOf, type PolicyScope } from '../../surface/walk.ts'
import { planAgentsSection } from './agents-section.ts'
import { planCodeowners } from './codeowners.ts'
import { planEdit, type Plan } from './edit.ts'
import { withHook } from './hook-entry.ts'
import { planPolicy } from './policy-file.ts'
import { planPreCommit } from './pre-commit.ts'
import { planWorkflows, type ActionOptions } from './workflows.ts'

export interface InitOptions extends ActionOptions {
  owners: string[]
  hooks: HookProtocol[]
  baseline?: boolean
  agentsMd?: boolean
  preCommit?: boolean
}

/** Every edit, worked out before any is made, so that a refusal leaves the repository as it was. */
export async function planInit(root: string, tree: Tree, scope: PolicyScope, options: InitOptions): Promise<Plan> {
  const reader = new TextCache()
  const workflowPaths = [...tree.entries.keys()].filter((path) => classify(path)?.kind === 'workflow')
  const workflows = await Promise.all(workflowPaths.map(async (path) => (await reader.textAt(tree, path)) ?? ''))
  if (options.baseline) landingPlaceIn(root, BASELINE_PATH)

  const plans = [
    planWorkflows(root, options, workflows),
    planPolicy(root),
    planCodeowners(root, options.owners, await projectAgentPaths(root, tree, scope)),
    ...(options.agentsMd ? [planAgentsSection(root)] : []),
    ...(options.preCommit ? [planPreCommit(root)] : []),
    ...(options.hooks.length > 0 ? [planHooks(root, options.hooks)] : []),
  ]
  return { edits: plans.flatMap(({ edits }) => edits), todo: plans.flatMap(({ todo }) => todo) }
}

/** The agent files that are committed or could be: not the ignored ones, nor what only those import. */
export async function projectAgentPaths(root: string, tree: Tree, scope: PolicyScope): Promise<string[]> {
  const listing = gitFolder(root) && git(root, ['ls-files', '-z', '--cached', '--others', '--exclude-standard'])
  const wanted = listing ? new Set(listing.toString().split('\0')) : undefined
  const entries = new Map([...tree.entries].filter(([path]) => wanted?.has(path) ?? !isInDependency(path)))
  return [...(await agentFilesOf({ ...tree, entries }, scope)).files.keys()].sort()
}

function planHooks(root: string, protocols: HookProtocol[]): Plan {
  return {
    edits: protocols.map((protocol) => planEdit(root, protocol.file, (text) => withHook(protocol, text))),
    todo: [
      'The hook runs `agent-latch` from the PATH, and an agent may ask you to trust it first. ' +
        'Run `agent-latch doctor` to see whether it is active.',
    ],
  }
}
