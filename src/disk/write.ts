import { chmodSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { LatchError } from '../core/errors.ts'
import { isGitInternal, isWithin, relativePath } from '../core/paths.ts'
import { realPath } from './locations.ts'

/** Replaces the name and never opens it, so no reader sees half a file and no symlink or hard link is followed. */
export function writeAtomically(
  file: string,
  content: string | Uint8Array,
  { mode, flush = true }: { mode?: number; flush?: boolean } = {},
): void {
  mkdirSync(dirname(file), { recursive: true })
  const draft = join(dirname(file), `.agent-latch-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`)
  try {
    writeFileSync(draft, content, { flag: 'wx', mode, flush })
    if (mode !== undefined) chmodSync(draft, mode)
    renameSync(draft, file)
  } finally {
    rmSync(draft, { force: true })
  }
}

/** Where a write to a file of the repository lands. A symlink that leads out of it or into `.git` is refused. */
export function landingPlaceIn(root: string, path: string): string {
  const place = realPath(join(root, path))
  if (isWithin(root, place) && !isGitInternal(relativePath(root, place))) return place
  throw new LatchError(`Will not write ${path}: a symlink on the way leads to ${place}, outside the working tree.`)
}
