import { realpathSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { isSkillResource } from '../agents/catalog.ts'
import { isMarkdown } from '../core/file-kinds.ts'
import { toText } from '../core/text.ts'
import { statOf } from '../disk/files.ts'
import { importsOf } from '../surface/imports.ts'
import type { Loaded } from '../surface/surface.ts'
import { hashFile } from './hashed-file.ts'
import type { Found } from './inventory.ts'

/** Further than any agent follows them. */
const MAX_IMPORT_HOPS = 20

/** The further files that these instruction files import. `home` is what `~` means, and `nameOf` gives a shown path. */
export function importedFiles(files: Found[], home: string, nameOf: (file: string) => string): Found[] {
  const known = new Set(files.map(({ file }) => file))
  const followed = new Set<string>()
  const imported: Found[] = []
  let level = files.filter(({ loaded }) => loaded.kind === 'instructions' && !isSkillResource(loaded.loadedAt))
  for (let hops = 0; hops < MAX_IMPORT_HOPS; hops++) {
    level = level.flatMap((importer) =>
      importsIn(importer, home, followed).flatMap(({ file, target }): Found | [] => {
        if (known.has(file)) return []
        known.add(file)
        const content = statOf(file)?.isFile() && hashFile(file, { follow: true })
        if (!content) return []
        const path = nameOf(file)
        const { agents, chain: above } = importer.loaded
        const chain = [...(above.length > 0 ? above : [importer.path]), `@${target}`]
        const loaded: Loaded = { kind: 'instructions', agents, chain, loadedAt: path, imported: true }
        return { path, file, loaded, content }
      }),
    )
    imported.push(...level)
  }
  return imported.map(hashedUnlessMarkdown)
}

function importsIn({ file, loaded, content }: Found, home: string, followed: Set<string>) {
  if ('unreadable' in content || !content.bytes) return []
  const real = realpathSync.native(file)
  // Linked folders give one file any number of names.
  const place = join(realpathSync.native(dirname(file)), basename(file))
  if (followed.has(place)) return []
  followed.add(place)
  // For a linked file, an agent may start from the link or from where it leads.
  const folders = real === place ? [dirname(file)] : [dirname(file), dirname(real)]
  return importsOf(loaded.loadedAt, toText(content.bytes)).flatMap(({ target }) =>
    folders.map((folder) => ({
      target,
      file: target.startsWith('~/') ? join(home, target.slice(2)) : resolve(folder, target),
    })),
  )
}

/** An import can name any file on the machine, and no list of credential files is complete. */
function hashedUnlessMarkdown(found: Found): Found {
  const { file, loaded, content } = found
  if ('unreadable' in content || isMarkdown(realpathSync.native(file))) return found
  return { ...found, loaded: { ...loaded, kind: 'asset' }, content: { digest: content.digest } }
}
