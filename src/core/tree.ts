import { isInDependency } from './paths.ts'

export interface Entry {
  /** Relative to the root, with forward slashes. */
  path: string
  /** `special` is what git cannot hold: a pipe, a socket or a device. */
  kind: 'file' | 'symlink' | 'submodule' | 'special'
  /** The git object id. A file on disk has none. */
  id?: string
  size?: number
  executable?: boolean
}

/** Why a file has no bytes to judge. Never a pass. */
export interface Unreadable {
  unreadable: string
}

/** A read-only snapshot of files: a commit through the API, a commit through git, or a folder. */
export interface Tree {
  /** Everything but folders, by path. */
  readonly entries: ReadonlyMap<string, Entry>
  /**
   * An entry's bytes; for a symlink, its target. A file over `MAX_FILE_BYTES` is `Unreadable`, and a failing source
   * throws. Reads begun in the same tick share one batch, across trees too, and each object is fetched once.
   * A source that pays for each request may also refuse an `optional` read, which is of a file that no agent loads.
   */
  read(entry: Entry, options?: { optional?: boolean }): Promise<Buffer | Unreadable>
}

/** As many links as Linux follows in one path. */
export const MAX_LINK_HOPS = 40
export const MAX_FILE_BYTES = 4 * 1024 * 1024
export const TOO_LARGE: Unreadable = { unreadable: 'it is larger than 4 MiB' }
export const NOT_REGULAR: Unreadable = { unreadable: 'it is not a regular file' }

/** For a file that may not be a link, such as a policy or a baseline. */
export async function readRegular(tree: Tree, entry: Entry): Promise<Buffer | Unreadable> {
  return entry.kind === 'file' ? tree.read(entry) : NOT_REGULAR
}

/** Whether a package manager put it on the disk. A committed file has a git id, and counts in any folder. */
export function isInstalled({ path, id }: Pick<Entry, 'path' | 'id'>): boolean {
  return id === undefined && isInDependency(path)
}

export function kindOfGitMode(mode: string): Pick<Entry, 'kind' | 'executable'> {
  if (mode === '120000') return { kind: 'symlink' }
  if (mode === '160000') return { kind: 'submodule' }
  return { kind: 'file', executable: mode === '100755' }
}

export function gitModeOf({ kind, executable }: Entry): string {
  if (kind === 'file') return executable ? '100755' : '100644'
  return kind === 'symlink' ? '120000' : '160000'
}

const MAX_TOTAL_BYTES = 128 * 1024 * 1024
const OVER_TOTAL: Unreadable = { unreadable: 'one run reads at most 128 MiB in all' }

/** Returns a function that counts a file's size against the limits, and says why if the file may not be read. */
export function byteAllowance(): (size: number) => Unreadable | undefined {
  let left = MAX_TOTAL_BYTES
  return (size) => {
    if (size > MAX_FILE_BYTES) return TOO_LARGE
    if (size > left) return OVER_TOTAL
    left -= size
    return undefined
  }
}
