import { dirname, relative, sep } from 'node:path'

const NON_ASCII = /[^\0-\x7F]/
const IGNORED_BY_HFS = /[\u200C-\u200F\u202A-\u202E\u206A-\u206F\uFEFF]/g
const DEPENDENCY_FOLDER = /(?:^|\/)(?:node_modules|bower_components|site-packages|\.venv|\.yarn|\.pnpm-store)\//

/** The form in which macOS and Windows compare names: two paths that fold alike can be one file in a checkout. */
export function foldPath(path: string): string {
  if (!NON_ASCII.test(path)) return path.toLowerCase()
  return path.replace(IGNORED_BY_HFS, '').toUpperCase().toLowerCase().normalize('NFC')
}

/** The folder that holds `path`; `''` is the root. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')))
}

/** The folders of a repository that hold `path`, the nearest first. The root is left out. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = []
  for (let folder = folderOf(path); folder !== ''; folder = folderOf(folder)) folders.push(folder)
  return folders
}

/** The same, and then the root. */
export function foldersToRoot(path: string): string[] {
  return [...foldersAbove(path), '']
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1)
}

export function inFolder(folder: string, path: string): string {
  return folder === '' ? path : `${folder}/${path}`
}

/** The one form in which paths on disk are compared and shown. */
export function withSlashes(path: string): string {
  return sep === '/' ? path : path.replaceAll(sep, '/')
}

/** Whether `path` is the folder or lies in it. Both are from a repository's root, or both are absolute and resolved. */
export function isWithin(folder: string, path: string): boolean {
  if (folder === '') return true
  const start = withSlashes(folder)
  const whole = withSlashes(path)
  const length = start.endsWith('/') ? start.length - 1 : start.length
  return (whole.length === length || whole[length] === '/') && whole.startsWith(start.slice(0, length))
}

/** Whether the two are the same, or one lies in the other. */
export function overlaps(one: string, other: string): boolean {
  return isWithin(one, other) || isWithin(other, one)
}

/** A folder on disk and each one above it, the nearest first. */
export function foldersUp(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUp(dirname(folder))]
}

export function relativePath(folder: string, path: string): string {
  return withSlashes(relative(folder, path))
}

/** Whether a package manager, not the project, put the file there. */
export function isInDependency(path: string): boolean {
  return DEPENDENCY_FOLDER.test(path)
}

/** Windows and macOS also take `.GIT`, `.git.` and `git~1` for the git folder. */
export function isGitInternal(path: string): boolean {
  return path.split(/[/\\]/).some((name) => /^(?:\.git|git~1)[. ]*(?::|$)/i.test(name.replace(/\p{Cf}/gu, '')))
}
