// The hook loads this, so it imports nothing heavy.
import { readFileSync, statSync } from 'node:fs'
import type { Drift } from '../checks/drift/findings.ts'
import { LatchError } from '../core/errors.ts'
import { toText } from '../core/text.ts'
import { hasDigest, parseBaseline, type Baseline, type Pin } from '../formats/baseline.ts'
import { readStateSettings } from './claude-state.ts'
import { readDiskFile } from './hashed-file.ts'

/** Undefined when there is no such file. One that is damaged throws. */
export function readBaselineFile(file: string | undefined): Baseline | undefined {
  const stats = file === undefined ? undefined : statSync(file, { throwIfNoEntry: false })
  if (!file || !stats) return undefined
  if (!stats.isFile()) throw new LatchError(`The baseline ${file} is not a regular file.`)
  return parseBaseline(toText(readFileSync(file)), file)
}

/** How the file differs from its pin, if it does. */
export function driftOnDisk(file: string, pin: Pin): Exclude<Drift['how'], 'added'> | undefined {
  const found = pin.of === 'settings' ? readStateSettings(file) : readDiskFile(file, { follow: pin.of !== 'symlink' })
  if (!found) return 'removed'
  if ('unreadable' in found) return 'unreadable'
  return found.digest === pin.digest || (found.bytes && hasDigest(found.bytes, pin.digest)) ? undefined : 'changed'
}
