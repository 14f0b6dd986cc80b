import { dirname, resolve } from 'node:path'
import { classify, isAgentFolder } from '../agents/catalog.ts'
import { isInside, shortPath, smallText, statOf, type Places } from '../commands/places.ts'
import { listFolder } from '../commands/planned-disk.ts'
import { realPath } from '../disk/real-path.ts'
import { importsOf } from '../surface/imports.ts'

const FOLDER_DEPTH = 2
const COMMAND = /"(?:command|bash)"\s*:\s*"((?:\\.|[^"\\])*)"/g

/** The agent files and links that lie in `folder` or near the top of its agent folders. `opened` gets the few folders read. */
export function nearbyAgentFiles(
  places: Places,
  folder: string,
  opened: string[] = [],
  depth = FOLDER_DEPTH,
): string[] {
  opened.push(folder)
  return listFolder(folder).flatMap((entry) => {
    const path = `${folder}/${entry.name}`
    const short = shortPath(places, path)
    const own = classify(short)?.shared === false
    if (!entry.isDirectory()) return own || (entry.isSymbolicLink() && isAgentFolder(short)) ? [path] : []
    const leadsOn = depth > 0 && entry.name !== 'worktrees' && (own || isAgentFolder(short))
    return leadsOn ? nearbyAgentFiles(places, path, opened, depth - 1) : []
  })
}

/** The workspace's top agent files, with what they link to, import or run as a hook. */
export function linkedFiles(places: Places): string[] {
  const found = new Set(nearbyAgentFiles(places, places.workspace))
  for (const path of found) {
    found.add(realPath(path))
    const text = smallText(path) ?? ''
    const isSettings = classify(shortPath(places, path))?.kind === 'config'
    for (const file of isSettings
      ? hookScripts(text, places.workspace)
      : importsOf(path, text).map(({ target }) => resolve(dirname(path), target))) {
      if (isInside(places.workspace, file) && statOf(file)?.isFile()) found.add(file)
    }
  }
  return [...found]
}

function hookScripts(text: string, workspace: string): string[] {
  const words = [...text.matchAll(COMMAND)].flatMap(([, command]) => command!.replace(/\\?["']/g, '').split(' '))
  const paths = words.map((word) => word.replace(/^(?:\$\{?\w+\}?|--show-toplevel\))\//, ''))
  return paths.filter((path) => path.includes('/')).map((path) => resolve(workspace, path))
}
