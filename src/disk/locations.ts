// The hook loads this before every tool call, so it imports nothing that hashes.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { toText } from '../core/text.ts'

export function homeFolder(env: NodeJS.ProcessEnv): string {
  return env.HOME || env.USERPROFILE || homedir()
}

/** A checkout's own git folder. In a linked worktree or a submodule, `.git` is a file that names it. */
export function gitFolder(root: string): string | undefined {
  const dotGit = join(root, '.git')
  if (!existsSync(dotGit)) return undefined
  const linked = statSync(dotGit).isFile() && /^gitdir: (.+)/.exec(toText(readFileSync(dotGit)))?.[1]
  return linked ? resolve(root, linked) : dotGit
}

/** The baseline of untracked agent files. It lives in the git folder, which is neither committed nor the agent's. */
export function localBaselineFile(root: string): string | undefined {
  const folder = gitFolder(root)
  return folder && join(folder, 'agent-latch.sha256')
}

/** The baseline of the agents' config in the home folder. Its paths are absolute. */
export function globalBaselineFile(env: NodeJS.ProcessEnv): string {
  return join(env.XDG_STATE_HOME || join(homeFolder(env), '.local/state'), 'agent-latch/global.sha256')
}

/** The top of the checkout that holds `folder`, found without starting git. */
export function repositoryRoot(folder: string): string | undefined {
  if (isCheckout(folder)) return folder
  return dirname(folder) === folder ? undefined : repositoryRoot(dirname(folder))
}

/** Codex's sandbox leaves an empty `.git` in the temp folder, which would make one project of all that is in there. */
function isCheckout(folder: string): boolean {
  const dotGit = join(folder, '.git')
  try {
    const stats = statSync(dotGit, { throwIfNoEntry: false })
    return stats !== undefined && (stats.isFile() || readdirSync(dotGit).length > 0)
  } catch {
    return false
  }
}
