import { randomUUID } from 'node:crypto'
import { chmodSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

/** Replaces the name and never opens it, so no reader sees half a file and no symlink or hard link is followed. */
export function writeAtomically(file: string, content: string | Uint8Array, mode?: number): void {
  mkdirSync(dirname(file), { recursive: true })
  const draft = join(dirname(file), `.agent-latch-${randomUUID()}.tmp`)
  try {
    writeFileSync(draft, content, { flag: 'wx', mode, flush: true })
    if (mode !== undefined) chmodSync(draft, mode)
    renameSync(draft, file)
  } finally {
    rmSync(draft, { force: true })
  }
}
