import { toText } from '../core/text.ts'
import type { Tree } from '../core/tree.ts'
import { PolicyError } from './policy-error.ts'
import { DEFAULT_POLICY, DEFAULT_POLICY_PATH, type Policy } from './policy.ts'

/** The policy that a tree holds, or the defaults if it holds none. A broken one throws `PolicyError`. */
export async function readPolicy(tree: Tree, path = DEFAULT_POLICY_PATH): Promise<Policy> {
  const entry = tree.entries.get(path)
  if (!entry) return DEFAULT_POLICY
  const bytes = entry.kind === 'file' ? await tree.read(entry) : { unreadable: 'it is not a regular file' }
  if ('unreadable' in bytes) throw new PolicyError(path, 1, bytes.unreadable)
  return policyFrom(bytes, path)
}

/** Loads the parser only now: most repositories have no policy file. */
export async function policyFrom(bytes: Uint8Array, path: string): Promise<Policy> {
  const { parsePolicy } = await import('./parse.ts')
  return parsePolicy(toText(bytes), path)
}
