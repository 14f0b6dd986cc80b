import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { edited } from '../core/entries.ts'
import { LatchError } from '../core/errors.ts'
import { withSlashes } from '../core/paths.ts'
import { kindOfGitMode, type Entry, type Tree } from '../core/tree.ts'
import { memoize } from '../core/values.ts'
import { blobReader } from './git-blobs.ts'
import { git, gitAnswer } from './git.ts'
import { realPath } from './locations.ts'

const ENTRY_FORMAT = /(\d{6}) (?:[a-z]+ )?([\da-f]+)(?: (\d))?\t([^\0]*)\0/gy
const CHANGE_FORMAT = /:(\d{6}) (\d{6}) [\da-f]+ ([\da-f]+) [A-Z]\0([^\0]*)\0/gy
const NO_FILE = '000000'
const readerFor = memoize((repoDir) => blobReader(repoDir))

/** What a repository holds before its first commit. */
const EMPTY_TREE: Tree = { entries: new Map(), read: () => Promise.resolve({ unreadable: 'it does not exist' }) }

/** A commit's files, read as git objects. With `only`, just those at or under these paths. */
export function gitTree(repoDir: string, revision: string, only: string[] = []): Tree {
  const paths = only.map((path) => `:(literal)${path}`)
  const listing = git(repoDir, ['ls-tree', '-r', '-z', '--full-tree', '--end-of-options', revision, ...paths])
  return treeOf(repoDir, listed(listing))
}

/** The same, from a commit that is listed already. In a large repository, the two then share nearly all entries. */
export function gitTreeNear(repoDir: string, commit: string, known: { commit: string; tree: Tree }): Tree {
  if (commit === known.commit) return known.tree
  // A `.gitmodules` file can ask git to leave a submodule's changes out.
  const options = ['-r', '-z', '--no-renames', '--ignore-submodules=none']
  const output = git(repoDir, ['diff-tree', ...options, known.commit, commit])
  const changes = [...output.toString().matchAll(CHANGE_FORMAT)]
  const edits = new Map<string, Entry | undefined>()
  for (const [, , mode, , path = ''] of changes) if (mode === NO_FILE) edits.set(path, undefined)
  for (const [, oldMode, mode = '', id = '', path = ''] of changes) {
    if (oldMode === NO_FILE && (edits.has(path) ? edits : known.tree.entries).get(path)) throw namedTwice(path)
    if (mode !== NO_FILE) edits.set(path, entryOf(path, mode, id))
  }
  return treeOf(repoDir, edited(known.tree.entries, edits))
}

/** The files in the index. */
export function stagedTree(repoDir: string): Tree {
  return treeOf(repoDir, listed(git(repoDir, ['ls-files', '--stage', '-z', '--full-name', '--', ':/'])))
}

/** The full id of the commit that `revision` names, if there is one. */
export function commitOf(repoDir: string, revision: string): string | undefined {
  return gitAnswer(repoDir, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`])
}

/** With several merge bases, a branch could undo a change unseen from any one of them, so `base` itself stands in. */
export function mergeBaseOf(repoDir: string, base: string, head: string): string | undefined {
  const found = gitAnswer(repoDir, ['merge-base', '--all', base, head])
  return found?.includes('\n') ? base : found
}

function listed(listing: Buffer): Map<string, Entry> {
  const entries = new Map<string, Entry>()
  for (const [, mode = '', id = '', stage = '0', path = ''] of listing.toString().matchAll(ENTRY_FORMAT)) {
    if (stage !== '0') throw new LatchError(`${path} has an unresolved merge conflict. Resolve it and stage the file.`)
    if (entries.has(path)) throw namedTwice(path)
    entries.set(path, entryOf(path, mode, id))
  }
  return entries
}

/** Names that are not UTF-8 can decode alike, and one file would then hide the other. */
function namedTwice(path: string): LatchError {
  return new LatchError(`Two files have the name ${path}. Rename one of them.`)
}

function entryOf(path: string, mode: string, id: string): Entry {
  const { kind, executable } = kindOfGitMode(mode)
  return { path, kind, id, executable }
}

function treeOf(repoDir: string, entries: Tree['entries']): Tree {
  return { entries, read: readerFor(repoDir) }
}

/** What the next commit would change. */
export function stagedChange(repoDir: string): { head: Tree; base: { tip: Tree; mergeBase: Tree } } {
  const commit = commitOf(repoDir, 'HEAD')
  const tip = commit ? gitTree(repoDir, commit) : EMPTY_TREE
  // A path that `git add -N` only announced is in the index, and stays out of the commit.
  const nothing = gitAnswer(repoDir, ['hash-object', '-t', 'tree', '--stdin'])!
  const options = ['--cached', '--ita-invisible-in-index', '--ignore-submodules=none', '--name-only', '-z']
  const added = new Set(
    git(repoDir, ['diff-index', ...options, nothing])
      .toString()
      .split('\0'),
  )
  const head = treeOf(repoDir, new Map([...stagedTree(repoDir).entries].filter(([path]) => added.has(path))))
  return { head, base: { tip, mergeBase: tip } }
}

/**
 * `tree` with the files of each checked-out submodule, at the commit that `tree` pins. Where the checkout lacks that
 * commit nothing is added, so nothing vouches for the agent files in it.
 */
export function withSubmodules(tree: Tree, root: string): Tree {
  const added = new Map<string, { entry: Entry; read: () => ReturnType<Tree['read']> }>()
  for (const { path, kind, id } of tree.entries.values()) {
    if (kind !== 'submodule' || !id) continue
    const folder = join(root, path)
    if (!existsSync(join(folder, '.git')) || realPath(folder) !== withSlashes(folder) || !commitOf(folder, id)) continue
    const inner = withSubmodules(gitTree(folder, id), folder)
    for (const entry of inner.entries.values()) {
      const outer = { ...entry, path: `${path}/${entry.path}` }
      added.set(outer.path, { entry: outer, read: () => inner.read(entry) })
    }
  }
  if (added.size === 0) return tree
  const entries = new Map(tree.entries)
  for (const [path, { entry }] of added) entries.set(path, entry)
  return { entries, read: (entry) => added.get(entry.path)?.read() ?? tree.read(entry) }
}
