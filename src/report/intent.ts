import { folderOf } from '../core/paths.ts'
import type { Guard, Policy } from '../policy/policy.ts'

const READ_ONLY_COMMANDS = [
  'git status',
  'git diff',
  'git log',
  'git show',
  'ls',
  'cat',
  'head',
  'tail',
  'grep',
  'rg',
  'wc',
]
const MAX_PATTERNS = 200

/** A starting intent for the hook: the policy's commands and hosts, and writes in the folders that a change touches. */
export function startingIntent({ guard }: Policy, changedPaths: string[]): Required<Guard> {
  const patterns = changedPaths.map((path) => (path.includes('/') ? `${literal(folderOf(path))}/**` : literal(path)))
  return {
    write: [...new Set(patterns)].sort().slice(0, MAX_PATTERNS),
    run: guard?.run ?? READ_ONLY_COMMANDS,
    network: guard?.network ?? [],
  }
}

/** The change's author names the folders, and may not widen the intent with one called `**`. */
function literal(path: string): string {
  return path.replace(/[\\*?[\]{}()!+@|]/g, '\\$&')
}
