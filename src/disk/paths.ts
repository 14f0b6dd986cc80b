import { lstatSync, readlinkSync, realpathSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { WORKTREE } from '../agents/catalog.ts'
import { LatchError } from '../core/errors.ts'
import { isMissing } from '../drift/hashed-file.ts'

export function isWithin(folder: string, path: string): boolean {
  const route = relative(folder, path)
  return route.split(sep)[0] !== '..' && !isAbsolute(route)
}

export function relativePath(folder: string, path: string): string {
  return relative(folder, path).split(sep).join('/')
}

/** Where a write to `path` would land once symlinks are followed, whether or not it exists yet. */
export function landingPlace(path: string): string {
  try {
    return realpathSync.native(path)
  } catch (error) {
    if (!isMissing(error)) throw error
    const place = join(landingPlace(dirname(path)), basename(path))
    const dangling = lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink()
    return dangling ? landingPlace(resolve(dirname(place), readlinkSync(place))) : place
  }
}

/** The same for a file of the repository, refusing a symlink that leads out of it or into its git folder. */
export function landingPlaceIn(root: string, path: string): string {
  const place = landingPlace(join(root, path))
  if (isWithin(root, place) && !isGitInternal(relativePath(root, place))) return place
  throw new LatchError(`Will not write ${path}: a symlink on the way leads to ${place}, outside the working tree.`)
}

/** Windows and macOS also take `.GIT`, `.git.` and `git~1` for the git folder. */
export function isGitInternal(path: string): boolean {
  return path.split(/[/\\]/).some((name) => /^(?:\.git|git~1)[. ]*(?::|$)/i.test(name.replace(/\p{Cf}/gu, '')))
}

/** For a file in one of Claude Code's worktrees, the path of which it is a checkout. Any other path is its own. */
export function outsideWorktree(path: string): string {
  return isAbsolute(path) || path.startsWith('~/') ? path : path.replace(WORKTREE, '')
}
