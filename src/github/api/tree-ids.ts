// Git names a folder by the hash of all that it holds, so a listing that gives the right id is exact.
import { createHash } from 'node:crypto'
import { folderOf, foldersAbove, nameOf } from '../../core/paths.ts'
import { gitModeOf, type Entry } from '../../core/tree.ts'
import { memoize } from '../../core/values.ts'

/** A file or a folder, as REST lists it. */
export type Item = { path: string; mode: string; type: string; sha: string; size?: number }
type Hashed = Pick<Item, 'path' | 'mode' | 'sha'>

export const isFolder = ({ type }: Item) => type === 'tree'

/** Whether these items are the git tree with this id, and so all that it holds. They mostly come in git's order. */
export function isTree(items: Item[], id: string): boolean {
  const placeOf = memoize((item: Item) => Buffer.from(isFolder(item) ? `${item.path}/` : item.path))
  const sorted = () => items.toSorted((a, b) => Buffer.compare(placeOf(a), placeOf(b)))
  return idOf(items, id.length) === id || idOf(sorted(), id.length) === id
}

/** Whether these are exactly the files under the git tree with this id. A tree with an empty folder is never matched. */
export function areFilesOf(entries: Entry[], id: string): boolean {
  const root = { path: '', mode: '40000', sha: '', items: [] as Hashed[] }
  const folders = new Map([['', root]])
  // Whole paths sort as git orders each folder.
  for (const entry of entries.toSorted((a, b) => (a.path < b.path ? -1 : 1))) {
    const home = folderOf(entry.path)
    for (const path of folders.has(home) ? [] : foldersAbove(entry.path).reverse()) {
      if (folders.has(path)) continue
      const folder = { ...root, path: nameOf(path), items: [] }
      folders.get(folderOf(path))!.items.push(folder)
      folders.set(path, folder)
    }
    folders.get(home)!.items.push({ path: nameOf(entry.path), mode: gitModeOf(entry), sha: entry.id! })
  }
  for (const folder of [...folders.values()].reverse()) folder.sha = idOf(folder.items, id.length)
  return root.sha === id
}

function idOf(ordered: Hashed[], digits: number): string {
  const heads = ordered.map(({ mode, path }) => `${Number(mode)} ${path}\0`)
  const body = Buffer.alloc(Buffer.byteLength(heads.join('')) + (ordered.length * digits) / 2)
  let at = 0
  for (const [index, { sha }] of ordered.entries()) {
    at += body.write(heads[index]!, at)
    at += body.write(sha, at, 'hex')
  }
  const hash = createHash(digits === 64 ? 'sha256' : 'sha1')
  return hash.update(`tree ${body.length}\0`).update(body).digest('hex')
}
