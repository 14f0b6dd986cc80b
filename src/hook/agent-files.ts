// The workspace's agent files, from the walk that `scan` makes. That walk is too slow to repeat for every write, so its
// answer is noted, and holds until a file that it read changes or a file appears where it looked.
import { classify } from '../agents/catalog.ts'
import { policyPathsMatcher } from '../core/glob.ts'
import { inFolder } from '../core/paths.ts'
import { statOf } from '../disk/files.ts'
import { folderTree } from '../disk/folder-tree.ts'
import { shortPath, type Machine } from '../disk/locations.ts'
import { isTouched, readNote, statesOf, writeNote } from '../disk/notes.ts'
import { folderFilter, isSought, type Walked } from './walked.ts'

/** The agent files as they would be once the `written` paths, which are relative to the workspace, exist. */
export async function agentFilesWith(machine: Machine, globs: string[], written: string[]): Promise<Walked> {
  const walked = notedWalk(machine, globs) ?? (await walkAndNote(machine, globs))
  const known = new Set(walked.roles.map(([path]) => path))
  const planned = written.filter(
    (path) => !known.has(path) && isSought(walked, path) && !statOf(`${machine.workspace}/${path}`, false),
  )
  if (planned.length === 0) return walked
  return (await (await import('./walk.ts')).walkWorkspace(machine, globs, planned)).walked
}

async function walkAndNote(machine: Machine, globs: string[]): Promise<Walked> {
  const begun = Date.now()
  const { walked, watched } = await (await import('./walk.ts')).walkWorkspace(machine, globs, [])
  writeNote(machine, 'walked', globs, { answer: walked, states: statesOf(watched, begun) })
  return walked
}

/** A watched folder ends in a slash. One that was touched is listed again, and most new files there change nothing. */
function notedWalk(machine: Machine, globs: string[]): Walked | undefined {
  const begun = Date.now()
  const note = readNote<Walked>(machine, 'walked', globs)
  const touched = note?.states.filter(isTouched).map(([path]) => path) ?? []
  if (!note || touched.length === 0) return note?.answer
  if (touched.some((path) => !path.endsWith('/'))) return undefined

  const states = new Map(note.states)
  const [enter, isListed] = [folderFilter(machine, note.answer.sought), policyPathsMatcher(globs)]
  for (const folder of touched) {
    states.delete(folder)
    if (!statOf(folder)) continue
    const inWorkspace = (path: string) => shortPath(machine, folder + path)
    const { entries, folders } = folderTree(folder, {
      enter: (path) => !states.has(`${folder}${path}/`) && enter(inWorkspace(path)),
    })
    for (const { path, kind } of entries.values()) {
      const short = inWorkspace(path)
      const mayCount = kind === 'symlink' || classify(short) || isListed(short) || isSought(note.answer, short)
      if (mayCount && !states.has(folder + path)) return undefined
    }
    const listed = folders.map((path) => folder + inFolder(path, ''))
    for (const [path, state] of statesOf(listed, begun)) states.set(path, state)
  }
  writeNote(machine, 'walked', globs, { answer: note.answer, states: [...states] })
  return note.answer
}
