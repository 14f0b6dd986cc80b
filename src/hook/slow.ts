// What only some calls need. It is a bundle of its own, so that the others do not wait for it to load.
import { spawnSync } from 'node:child_process'
import { classify } from '../agents/catalog.ts'
import { agentSettingsChanged } from '../checks/config/index.ts'
import { isAgentWorkflow } from '../checks/workflow/check.ts'
import type { Extract } from '../commands/action.ts'
import { LatchError } from '../core/errors.ts'
import type { FileVersions } from '../core/file-versions.ts'
import { sha256 } from '../core/hash.ts'
import { readDiskFile } from '../drift/hashed-file.ts'
import { hasDigest } from '../formats/baseline.ts'

export { parseIntent, parsePolicy } from '../policy/parse.ts'

const LIMITS = { timeout: 5000, maxBuffer: 64 * 1024 * 1024 }
const LISTINGS = { tar: ['tar', '-tf'], zip: ['unzip', '-Z1'] } as const

/** Whether a write to a shared file could change what agents do. Without `known`, any result is possible. */
export function concernsAgents(file: FileVersions, known: boolean): boolean {
  if (classify(file.path)?.kind === 'workflow')
    return [file.before, file.after].some((text) => text && isAgentWorkflow(text))
  return !known || agentSettingsChanged(file)
}

export function listArchive({ format, archive }: Extract): string[] {
  const [program, flag] = LISTINGS[format]
  const { status, stdout } = spawnSync(program, [flag, archive], { ...LIMITS, encoding: 'utf8' })
  if (status !== 0)
    throw new LatchError(`Cannot list ${archive} with ${program}, so there is no telling what it writes.`)
  return stdout.split('\n').filter(Boolean)
}

/** The paths that are on disk as they are at HEAD. With `absentToo`, so is a path that is in neither. */
export function asCommitted(workspace: string, paths: { path: string; absentToo: boolean }[]): Set<string> {
  const listable = paths.filter(({ path }) => !path.includes('\n'))
  const input = ['HEAD^{tree}', ...listable.map(({ path }) => `HEAD:${path}`)].join('\n')
  const { status, stdout } = spawnSync('git', ['--no-replace-objects', 'cat-file', '--batch'], {
    ...LIMITS,
    cwd: workspace,
    input,
  })
  let at = 0
  function next(): Buffer | undefined {
    const end = stdout.indexOf('\n', at)
    const size = /^[\da-f]+ \w+ (\d+)$/.exec(stdout.toString('latin1', at, end))?.[1]
    at = size === undefined ? end + 1 : end + Number(size) + 2
    return size === undefined ? undefined : stdout.subarray(end + 1, at - 1)
  }
  if (status !== 0 || !next()) return new Set()

  const same = listable.filter(({ path, absentToo }) => {
    const [committed, found] = [next(), readDiskFile(`${workspace}/${path}`)]
    if (!committed || !found) return absentToo && !committed && !found
    return 'bytes' in found && found.bytes !== undefined && hasDigest(found.bytes, sha256(committed))
  })
  return new Set(same.map(({ path }) => path))
}
