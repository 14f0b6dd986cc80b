import { readdirSync, realpathSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { classify } from '../agents/catalog.ts'
import { AGENTS, HOME_VARIABLES } from '../agents/index.ts'
import { kindByName } from '../core/file-kinds.ts'
import { globMatcher, isGlob } from '../core/glob.ts'
import { isWithin, relativePath } from '../core/paths.ts'
import { isMissing } from '../disk/files.ts'
import { homeFolder } from '../disk/locations.ts'
import { hashFile, readStateSettings } from './hashed-file.ts'
import { importedFiles } from './home-imports.ts'
import type { Found } from './inventory.ts'

const INHERITED = AGENTS.flatMap(({ inherited = [] }) => inherited)

/** The agents' global config. Symlinks are followed, since dotfile managers build home folders out of them.
 * `namedBy` says which folder `~` stands for. */
export function homeFiles(env: NodeJS.ProcessEnv, namedBy = env): Found[] {
  const userHome = homeFolder(env)
  const found = AGENTS.flatMap(({ name, home }) => {
    if (!home) return []
    // Both places: the step that starts the agent may not have the variable that this one has.
    const folders = new Set([join(userHome, home.folder), resolve(userHome, env[home.variable ?? ''] || home.folder)])
    return [...folders].flatMap((folder) =>
      home.entries
        .flatMap((glob) => expand(folder, glob.split('/'), new Set()))
        .flatMap((file) => outside(file, `${home.folder}/${relativePath(folder, file)}`, [name], namedBy)),
    )
  })
  const states = AGENTS.flatMap(({ name, home: { state, variable = '' } = {} }) =>
    [...new Set([userHome, env[variable] || userHome])].flatMap((folder) =>
      state ? outside(resolve(folder, state.file), '.mcp.json', [name], namedBy, readStateSettings) : [],
    ),
  )
  const own = [...found, ...states]
  return [...own, ...importedFiles(own, userHome, (file) => shownPath(file, namedBy))]
}

export function homeVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return { HOME: homeFolder(env), ...Object.fromEntries(HOME_VARIABLES.map((name) => [name, env[name]])) }
}

export function inheritedFiles(root: string, env: NodeJS.ProcessEnv): Found[] {
  const parent = dirname(root)
  if (parent === root) return []
  const here = INHERITED.flatMap((name) => outside(join(parent, name), name, classify(name)!.agents, env))
  return [...here, ...inheritedFiles(parent, env)]
}

export function shownPath(file: string, env: NodeJS.ProcessEnv): string {
  const home = homeFolder(env)
  return isWithin(home, file) ? `~/${relativePath(home, file)}` : file
}

function outside(
  file: string,
  loadedAt: string,
  agents: string[],
  env: NodeJS.ProcessEnv,
  read = (path: string) => hashFile(path, { follow: true }),
): Found[] {
  const content = read(file)
  const kind = kindByName(loadedAt.toLowerCase())
  return content ? [{ path: shownPath(file, env), file, loaded: { kind, agents, chain: [], loadedAt }, content }] : []
}

/** The paths that a glob names. A folder that cannot be listed stands for itself, and then reads as unreadable. */
function expand(path: string, [segment, ...rest]: string[], seen: Set<string>): string[] {
  if (segment === undefined) return [path]
  if (!isGlob(segment)) return expand(join(path, segment), rest, seen)
  try {
    if (segment !== '**') {
      const names = readdirSync(path).filter(globMatcher(segment))
      return names.flatMap((name) => expand(join(path, name), rest, seen))
    }
    if (!statSync(path).isDirectory()) return [path]
    const real = realpathSync.native(path)
    if (seen.has(real)) return []
    seen.add(real)
    const names = readdirSync(path).filter((name) => name !== '.git')
    return names.sort().flatMap((name) => expand(join(path, name), [segment], seen))
  } catch (error) {
    return isMissing(error) ? [] : [path]
  }
}
