import type { Entry } from '../core/tree.ts'
import { classify, isAgentFolder } from './catalog.ts'
import { isMarkdown, isSkillResource, kindByName, type FileKind } from './file-kinds.ts'
import { folderOf, foldPath, inFolder, nameOf } from './paths.ts'
import type { Edge } from './references.ts'
import type { Loaded, Visit } from './surface.ts'
import type { TreeIndex } from './tree-index.ts'

const ENTRY_POINT = /^(?:index\.[cm]?[jt]s|__main__\.py|main\.(?:go|py))$/
const ACTION = /^action\.ya?ml$/
const SKILL_FOLDERS = ['scripts', 'references', 'reference', 'resources', 'templates', 'assets', 'agents']
const PLUGIN_MANIFEST = /(?:^|\/)\.(?:claude|codex)-plugin\/plugin\.json$/

/** What the catalog makes of an entry that agents see at `loadedAt`. */
export function catalogRole(entry: Entry, loadedAt: string): Omit<Loaded, 'chain'> | undefined {
  const found = classify(loadedAt)
  if (found || entry.kind === 'file' || !isAgentFolder(loadedAt)) return found && { ...found, loadedAt }
  return { kind: 'instructions', agents: classify(`${loadedAt}/x`)?.agents ?? [], loadedAt }
}

/** The part that a file plays when `edge` names it. */
export function roleAsTarget({ loadedAs }: Pick<Edge, 'loadedAs'>, path: string): Pick<Loaded, 'kind' | 'imported'> {
  const byName = kindByName(foldPath(path))
  if (loadedAs === 'instructions') return { kind: byName === 'script' ? 'script' : 'instructions', imported: true }
  if (loadedAs !== 'workflow' || /\.ya?ml$/i.test(path)) return { kind: loadedAs }
  return { kind: byName === 'config' ? 'script' : byName }
}

/** What an agent takes from a folder that `edge` names. It is never all of a source folder. */
export function takenFromFolder(index: TreeIndex, { loadedAs, match }: Edge, folder: string): Entry[] {
  if (match === 'import') return []
  const isTop = (pattern: RegExp, { path }: Entry) =>
    pattern.test(foldPath(path).slice(inFolder(foldPath(folder), '').length))
  return index.under(folder).filter((entry) => {
    if (loadedAs === 'script') return isTop(ENTRY_POINT, entry)
    if (loadedAs === 'workflow') return folder !== '' || isTop(ACTION, entry)
    if (folder === '') return false
    return loadedAs === 'config' ? kindByName(foldPath(entry.path)) === 'config' : isMarkdown(entry.path)
  })
}

/** The files that come with a skill or a plugin which lies outside the agents' own folders. */
export function bundledWith(index: TreeIndex, { entry, agents, chain }: Visit): Visit[] {
  const folded = foldPath(entry.path)
  const visit = (bundled: Entry, kind: FileKind): Visit => ({
    entry: bundled,
    kind,
    agents,
    chain: [...(chain.length > 0 ? chain : [entry.path]), bundled.path],
    loadedAt: bundled.path,
  })
  const filesIn = (root: string, names: string[]) => names.flatMap((name) => index.under(inFolder(root, name)))

  if (nameOf(folded) === 'skill.md') {
    const folder = folderOf(entry.path)
    // Outside a `skills` folder, a SKILL.md sits at the top of a package whose source is no part of the skill.
    const files = isSkillResource(`${folder}/x`) ? index.under(folder) : filesIn(folder, SKILL_FOLDERS)
    return files
      .filter(({ path }) => !classify(path))
      .map((file) => visit(file, kindByName(`skills/x/${foldPath(file.path)}`)))
  }
  if (!PLUGIN_MANIFEST.test(folded)) return []
  const plugin = folderOf(folderOf(entry.path))
  const prompts = filesIn(plugin, ['commands', 'agents', 'output-styles']).filter(({ path }) => isMarkdown(path))
  const settings = ['hooks/hooks.json', '.lsp.json'].flatMap((name) => index.at(inFolder(plugin, name)))
  return [...prompts.map((file) => visit(file, 'instructions')), ...settings.map((file) => visit(file, 'config'))]
}
