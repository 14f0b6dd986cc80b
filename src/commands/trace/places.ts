// A trace runs on a machine that has no files, where the repository is the workspace.
import { posix } from 'node:path'
import { isWithin } from '../../core/paths.ts'
import { memoize } from '../../core/values.ts'
import { NOWHERE } from '../../disk/locations.ts'
import { fillUnknown, isKnown, OTHER_FILE } from '../../shell/marks.ts'

export const SCRIPT_NAME = /\.(?:sh|bash|zsh|[cm]?[jt]s|py|rb|pl|php|lua|awk|ps1|bat|cmd|bb|nu)$/i
const SOURCE_FOLDER = /(?:^|\/)(?:src|lib|apps?|packages|pkg|dist|build)\//i
const MAX_PATH = 500
/** Stands in for a space in a folder's name, so that an unquoted variable still names the file that was meant. */
const SPACE = '\uE001'

/** A path from the repository's root, as a traced command sees it. */
export const onMachine = memoize((path) => posix.join(NOWHERE.workspace, path).replaceAll(' ', SPACE))

/** Where a word leads from the repository's root. Undefined for a path outside it, or one that is not known. */
export function inRepository(word: string, cwd: string): string | undefined {
  return word.length > MAX_PATH ? placeOf(word, cwd) : placesFrom(cwd)(word)
}

const placesFrom = memoize((cwd) => memoize((word) => placeOf(word, cwd)))

function placeOf(word: string, cwd: string): string | undefined {
  const path = posix.resolve(cwd, word.replaceAll('\\', '/'))
  if (!isKnown(word + path) || path.includes('\n') || path.length > MAX_PATH) return undefined
  return isWithin(NOWHERE.workspace, path) ? path.slice(NOWHERE.workspace.length + 1).replaceAll(SPACE, ' ') : undefined
}

/**
 * A glob that holds what a partly known path may be: `docs/$NAME.md` gives `docs/*.md`. An unknown first folder is
 * taken to be `start`, and a search's results to be `searched`. Undefined if too little is known to narrow it down.
 */
export function likelyPath(word: string, cwd: string, start: string, searched = '**/*.md'): string | undefined {
  const [first = '', ...rest] = word.split('/')
  const known = isKnown(first) ? word : rest.join('/')
  const glob = fillUnknown(known.replaceAll(OTHER_FILE, searched), '*')
  const path = inRepository(glob, isKnown(first) && inRepository('.', cwd) !== undefined ? cwd : start)
  return path && !path.startsWith('*') && !/^[*./]*$/.test(glob) ? path : undefined
}

/** Whether a file lies among the project's own source, and not in a folder of helper scripts. */
export function isProjectSource(path: string): boolean {
  return !path.includes('/') || SOURCE_FOLDER.test(path)
}
