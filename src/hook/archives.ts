import { spawnSync } from 'node:child_process'
import type { Extract, Write } from '../commands/action.ts'
import { Disk } from '../commands/planned-disk.ts'
import { LatchError } from '../core/errors.ts'
import { REAL_FILES } from '../disk/files.ts'

const LIMITS = { timeout: 5000, maxBuffer: 64 * 1024 * 1024, encoding: 'utf8' } as const
const LISTINGS = { tar: ['tar', '-tf'], zip: ['unzip', '-Z1'] } as const

/** The writes that unpacking an archive on disk would make. */
export function writesOf({ format, archive, into, strip }: Extract): Write[] {
  const [program, flag] = LISTINGS[format]
  const { status, stdout } = spawnSync(program, [flag, archive], LIMITS)
  if (status !== 0)
    throw new LatchError(`Cannot list ${archive} with ${program}, so there is no telling what it writes.`)
  const disk = new Disk(REAL_FILES)
  return stdout
    .split('\n')
    .filter(Boolean)
    .map((member) => {
      const names = member.split('/').filter(Boolean)
      const path = names.slice(strip === Infinity ? -1 : strip).join('/') || '.'
      return { kind: 'write', ...disk.locate(path, into), folder: member.endsWith('/') }
    })
}
