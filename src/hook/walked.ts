import { isSkillResource } from '../agents/catalog.ts'
import { foldPath, isInDependency, isWithin, nameOf } from '../core/paths.ts'
import type { Machine } from '../disk/locations.ts'
import { among } from '../shell/options.ts'
import type { Loaded } from '../surface/surface.ts'

/** Tools fill these with other people's files. They are entered only where an agent file leads into them. */
const GENERATED = 'vendor venv target .next .cache .tox .terraform'

/** What the hook keeps of a walk over the workspace. */
export interface Walked {
  /** The agent files that their names alone do not give away, and those that are links. */
  roles: [path: string, loaded: Loaded][]
  /** All the others. */
  byName: string[]
  sought: string[]
}

export function isGenerated(folder: string): boolean {
  return isInDependency(`${folder}/`) || (among(GENERATED, nameOf(folder)) && !isSkillResource(`${folder}/x`))
}

/** Whether a folder must be listed. A home folder is no project, so nothing in it is searched. */
export function folderFilter({ workspace, home }: Machine, sought: Iterable<string>): (folder: string) => boolean {
  const places = [...sought].filter((place) => place !== '')
  const isLedInto = (folder: string) =>
    places.some((place) => place.startsWith(folder) || (place.endsWith('/') && folder.startsWith(place)))
  return (folder) => (!isWithin(workspace, home) && !isGenerated(folder)) || isLedInto(`${foldPath(folder)}/`)
}

export function isSought({ sought }: Walked, path: string): boolean {
  const folded = foldPath(path)
  return sought.some((place) => place === folded || (/(?:^|\/)$/.test(place) && folded.startsWith(place)))
}
