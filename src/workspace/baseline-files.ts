// Where baselines live on disk. The hook loads this before every tool call, so it imports nothing heavy.
import { existsSync, readFileSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { hasDigest, parseBaseline, type Baseline, type Pin } from '../checks/drift/baseline.ts'
import type { Drift } from '../checks/drift/findings.ts'
import { LatchError } from '../core/errors.ts'
import { toText } from '../core/text.ts'
import { readDiskFile } from './disk-file.ts'

export function homeFolder(env: NodeJS.ProcessEnv): string {
  return env.HOME || env.USERPROFILE || homedir()
}

/** The baseline of untracked agent files. It lives in the git folder, which is neither committed nor the agent's. */
export function localBaselineFile(root: string): string | undefined {
  const dotGit = join(root, '.git')
  if (!existsSync(dotGit)) return undefined
  const linked = statSync(dotGit).isFile() && /^gitdir: (.+)/.exec(toText(readFileSync(dotGit)))?.[1]
  return join(linked ? resolve(root, linked) : dotGit, 'agent-latch.sha256')
}

/** The baseline of the agents' config in the home folder. Its paths are absolute. */
export function globalBaselineFile(env: NodeJS.ProcessEnv): string {
  return join(env.XDG_STATE_HOME || join(homeFolder(env), '.local/state'), 'agent-latch/global.sha256')
}

/** Undefined when there is no such file. One that is damaged throws. */
export function readBaselineFile(file: string | undefined): Baseline | undefined {
  const stats = file === undefined ? undefined : statSync(file, { throwIfNoEntry: false })
  if (!file || !stats) return undefined
  if (!stats.isFile()) throw new LatchError(`The baseline ${file} is not a regular file.`)
  return parseBaseline(toText(readFileSync(file)), file)
}

/** How the file differs from its pin, if it does. */
export function driftOnDisk(file: string, pin: Pin): Exclude<Drift['how'], 'added'> | undefined {
  const found = readDiskFile(file, { follow: !pin.link })
  if (!found) return 'removed'
  if ('unreadable' in found) return 'unreadable'
  return found.digest === pin.digest || (found.bytes && hasDigest(found.bytes, pin.digest)) ? undefined : 'changed'
}
