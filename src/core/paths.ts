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

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1)
}

export function inFolder(folder: string, path: string): string {
  return folder === '' ? path : `${folder}/${path}`
}

export function isWithin(folder: string, path: string): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`)
}

/** Whether a package manager, not the project, put the file there. */
export function isInDependency(path: string): boolean {
  return DEPENDENCY_FOLDER.test(path)
}
