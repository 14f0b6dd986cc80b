import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  type Dirent,
} from 'node:fs'
import { join } from 'node:path'
import { getSystemErrorMap } from 'node:util'
import { LatchError, messageOf } from '../core/errors.ts'
import { byteAllowance, type Entry, type Tree, type Unreadable } from '../core/tree.ts'

export interface FolderTree extends Tree {
  /** Folders that could not be listed, and so may hold anything. */
  readonly unlisted: ReadonlyMap<string, Unreadable>
}

export interface FolderOptions {
  /** Asked before each folder is listed; false leaves it out. */
  enter?: (path: string) => boolean
}

const NOT_A_FILE: Unreadable = { unreadable: 'it is a pipe, a socket or a device' }

/** Every file under `root`, tracked or not, but for git's own. Links are entries, and are never followed. */
export function folderTree(root: string, { enter }: FolderOptions = {}): FolderTree {
  const entries = new Map<string, Entry>()
  const unlisted = new Map<string, Unreadable>()
  const pending = ['']
  for (const prefix of pending) {
    const children = attempt(() => readdirSync(`${root}/${prefix}`, { withFileTypes: true }))
    if ('unreadable' in children) {
      if (prefix === '') throw new LatchError(`Cannot list ${root}: ${children.unreadable}.`)
      unlisted.set(prefix.slice(0, -1), children)
      continue
    }
    for (const child of children) {
      if (child.name === '.git') continue
      const path = prefix + child.name
      if (!child.isDirectory()) entries.set(path, { path, kind: kindOf(child) })
      else if (enter?.(path) !== false) pending.push(`${path}/`)
    }
  }
  const readFile = fileReader()
  const read = ({ path, kind }: Entry) => {
    if (kind === 'special') return NOT_A_FILE
    return kind === 'symlink' ? attempt(() => readlinkSync(join(root, path), 'buffer')) : readFile(join(root, path))
  }
  return { entries, unlisted, read: (entry) => Promise.resolve(read(entry)) }
}

/** Returns a function that reads regular files within the size limits. It follows no link and waits on no pipe. */
export function fileReader(): (file: string) => Buffer | Unreadable {
  const refusal = byteAllowance()
  return (file) =>
    attempt(() => {
      const descriptor = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
      try {
        const stats = fstatSync(descriptor)
        return stats.isFile() ? (refusal(stats.size) ?? readFileSync(descriptor)) : NOT_A_FILE
      } finally {
        closeSync(descriptor)
      }
    })
}

/** Runs a file system call, and turns its failure into the system's own words for it. */
export function attempt<T>(call: () => T): T | Unreadable {
  try {
    return call()
  } catch (error) {
    const { errno = 0 } = error as NodeJS.ErrnoException
    return { unreadable: getSystemErrorMap().get(errno)?.[1] ?? messageOf(error) }
  }
}

function kindOf(child: Dirent): Entry['kind'] {
  if (child.isFile()) return 'file'
  return child.isSymbolicLink() ? 'symlink' : 'special'
}
