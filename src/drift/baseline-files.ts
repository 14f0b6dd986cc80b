import { isAbsolute, join, resolve } from 'node:path'
import type { Drift } from '../checks/drift/rules.ts'
import { BASELINE_PATH, BASELINE_PATHS } from '../core/own-names.ts'
import { isWithin, relativePath } from '../core/paths.ts'
import { ANY_SIZE, textIfThere } from '../disk/files.ts'
import { localBaselineFile } from '../disk/locations.ts'
import { covers, hasDigest, parseBaseline, type Baseline, type Pin } from '../formats/baseline.ts'
import { hashFile, readStateSettings } from './hashed-file.ts'

/** Undefined when there is no such file. One that is damaged throws. */
export function readBaselineFile(file: string | undefined): Baseline | undefined {
  const text = file && textIfThere(file, { limit: ANY_SIZE })
  return text === undefined ? undefined : parseBaseline(text, file!)
}

/** All that a workspace's baselines say. Undefined when it has none. */
export function workspacePins(root: string) {
  const sources = [
    ...BASELINE_PATHS.map((name) => ({ name, pins: readBaselineFile(join(root, name)), isLocal: false })),
    { name: BASELINE_PATH, pins: readBaselineFile(localBaselineFile(root)), isLocal: true },
  ].filter(({ pins }) => pins !== undefined)
  if (sources.length === 0) return undefined

  const pinned = new Map<string, Pin[]>()
  const committed = new Set<string>()
  for (const { pins, isLocal } of sources) {
    for (const [name, pin] of pins!) {
      const path = isAbsolute(name) && isWithin(root, resolve(name)) ? relativePath(root, name) : name
      if (!isLocal) committed.add(path)
      // A file that has been committed since answers to the committed baseline alone.
      if (!isLocal || !pinned.has(path)) pinned.set(path, [...(pinned.get(path) ?? []), pin])
    }
  }
  const isNew = (path: string) => !pinned.has(path) && sources.some(({ name }) => covers(name, path))
  return { pinned, committed, isNew }
}

/** How the file differs from its pins, if it does. */
export function driftOnDisk(file: string, pins: Pin[]): Exclude<Drift['how'], 'added'> | undefined {
  for (const { digest, of } of pins) {
    const found = of === 'settings' ? readStateSettings(file) : hashFile(file, { follow: of !== 'symlink' })
    if (!found) return 'removed'
    if ('unreadable' in found) return 'unreadable'
    if (found.digest !== digest && !(found.bytes && hasDigest(found.bytes, digest))) return 'changed'
  }
  return undefined
}
