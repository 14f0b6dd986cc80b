// Each call is a process of its own, so the files that earlier calls filled with fetched or decoded text are noted.
import { writeFileSync } from 'node:fs'
import type { Action } from '../commands/action.ts'
import { smallText, statOf } from '../disk/files.ts'
import type { Machine } from '../disk/locations.ts'
import { noteFile } from '../disk/notes.ts'
import { FETCHED, isSmuggled } from '../shell/marks.ts'

const MAX_NOTED = 200

const noted = (machine: Machine) => smallText(noteFile(machine, 'downloads'))?.split('\n').filter(Boolean) ?? []

/** The noted files that are on disk, each with the mark that stands for its content. */
export function readDownloads(machine: Machine): Map<string, string> {
  return new Map(noted(machine).flatMap((file) => (statOf(file)?.isFile() ? [[file, FETCHED]] : [])))
}

/** Notes the downloads of a call that may run. A file that it removes or writes anew is no longer one. */
export function noteDownloads(machine: Machine, actions: Action[]): void {
  const writes = actions.filter((action) => action.kind === 'write')
  if (writes.length === 0) return
  const before = noted(machine)
  const files = new Set(before)
  for (const { real, content } of writes) {
    if (content && isSmuggled(content)) files.add(real)
    else if (content !== undefined) files.delete(real)
  }
  const text = [...files].slice(-MAX_NOTED).join('\n')
  try {
    if (text !== before.join('\n')) writeFileSync(noteFile(machine, 'downloads'), `${text}\n`)
  } catch {
    // With no git folder, or a read-only one, a download is known only within its own call.
  }
}
