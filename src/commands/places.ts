import { existsSync, readFileSync, statSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { isWithin } from '../core/paths.ts'
import { toText } from '../core/text.ts'
import { MAX_FILE_BYTES } from '../core/tree.ts'
import { gitFolder, homeFolder, repositoryRoot } from '../disk/locations.ts'
import { realPath } from '../disk/real-path.ts'
import { DEFAULT_POLICY_PATH } from '../policy/policy.ts'

/** The folders that the limits refer to: real, absolute and with forward slashes. */
export interface Places {
  workspace: string
  home: string
  temps: string[]
  /** The git folder, and for a linked worktree the one that it shares. */
  gitFolders: string[]
}

const SYSTEM_TEMPS = ['/tmp', '/var/tmp']

export function findPlaces(start: string, env: NodeJS.ProcessEnv): Places {
  const folder = realPath(resolve(start))
  const workspace = repositoryRoot(folder) ?? nearest(folder, DEFAULT_POLICY_PATH) ?? folder
  const temps = [env.TMPDIR, env.TEMP, env.RUNNER_TEMP, ...SYSTEM_TEMPS].flatMap((temp) => (temp ? realPath(temp) : []))
  const home = realPath(homeFolder(env))
  return { workspace, home, temps, gitFolders: gitFolders(workspace) }
}

/** The folder, or the closest above it, that holds `marker`. */
function nearest(folder: string, marker: string): string | undefined {
  if (existsSync(`${folder}/${marker}`)) return folder
  return dirname(folder) === folder ? undefined : nearest(dirname(folder), marker)
}

function gitFolders(workspace: string): string[] {
  const own = realPath(gitFolder(workspace) ?? `${workspace}/.git`)
  return [own, realPath(resolve(own, smallText(`${own}/commondir`)?.trim() ?? '.'))]
}

export function isInside(folder: string, path: string): boolean {
  return folder === '/' || isWithin(folder, path)
}

/** A home or a checkout that happens to lie in the temp folder is not scratch space, nor are its neighbours. */
export function isScratch({ temps, home, workspace }: Places, path: string): boolean {
  // Claude Code's plan mode has the agent write its plan here.
  if (isInside(`${home}/.claude/plans`, path)) return true
  const kept = [home, workspace, dirname(workspace)]
  return temps.some(
    (temp) =>
      isInside(temp, path) &&
      !isInside(path, workspace) &&
      !kept.some((folder) => isInside(folder, path) && !isInside(folder, temp)),
  )
}

/** Relative to the workspace if it is inside, as policies and messages name it. */
export function shortPath({ workspace }: Places, path: string): string {
  return isInside(workspace, path) ? path.slice(workspace.length).replace(/^\//, '') || '.' : path
}

export function statOf(path: string) {
  try {
    return statSync(path, { throwIfNoEntry: false })
  } catch {
    // A name that is too long, or leads through a file or a closed folder, names nothing for the command either.
    return undefined
  }
}

/** The text of a regular file that is small enough to read. A pipe or a device is never opened. */
export function smallText(path: string): string | undefined {
  const stats = statOf(path)
  return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? toText(readFileSync(path)) : undefined
}
