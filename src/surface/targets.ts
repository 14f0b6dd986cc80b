import { classify, isAgentFolder, isSkillResource } from '../agents/catalog.ts'
import { isMarkdown, kindByName, kindOfResource, type FileKind } from '../core/file-kinds.ts'
import { folderOf, foldPath, inFolder, isInDependency, nameOf } from '../core/paths.ts'
import type { Entry } from '../core/tree.ts'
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

/** The role of a file that a reference names. */
export function roleAsTarget(loadedAs: Edge['loadedAs'], path: string): Pick<Visit, 'kind' | 'imported' | 'runs'> {
  if (loadedAs === 'config' && isMarkdown(path)) return { kind: 'instructions' }
  if (loadedAs !== 'instructions') return { kind: loadedAs, runs: loadedAs === 'script' }
  return { kind: kindByName(foldPath(path)) === 'script' ? 'script' : 'instructions', imported: true }
}

/** The chain of a file that a visit leads to. */
export function chainThrough({ chain, entry }: { chain: string[]; entry: { path: string } }, step: string): string[] {
  return [...(chain.length > 0 ? chain : [entry.path]), step]
}

/** The files that an agent loads when a reference names a folder: entry points, Markdown or settings. */
export function takenFromFolder(files: Entry[], { loadedAs }: Edge, folder: string): Entry[] {
  if (loadedAs === 'script') {
    return files.filter(({ path }) => ENTRY_POINT.test(foldPath(path).slice(inFolder(foldPath(folder), '').length)))
  }
  if (folder === '') return []
  return files.filter(
    ({ path }) => isMarkdown(path) || (loadedAs === 'config' && kindByName(foldPath(path)) === 'config'),
  )
}

/** The files that come with a local action, or with a skill or a plugin outside the agents' own folders. */
export function bundledWith(index: TreeIndex, owner: Visit): Visit[] {
  const { entry, kind: role, agents } = owner
  const folded = foldPath(entry.path)
  const visit = (file: Entry, kind: FileKind): Visit => {
    return { entry: file, kind, agents, chain: chainThrough(owner, file.path), loadedAt: file.path }
  }
  const filesIn = (root: string, names: string[]) => names.flatMap((name) => index.under(inFolder(root, name)))
  const folder = folderOf(entry.path)
  const resource = (file: Entry) => visit(file, kindOfResource(foldPath(file.path)))

  if (role === 'workflow' && ACTION.test(nameOf(folded)) && folder !== '') {
    const files = index.under(folder).filter(({ path }) => !isMarkdown(path) && !isInDependency(path))
    return files.map(resource)
  }
  if (nameOf(folded) === 'skill.md') {
    // Outside a `skills` folder, a SKILL.md sits at the top of a package whose source is no part of the skill.
    const files = isSkillResource(`${folder}/x`) ? index.under(folder) : filesIn(folder, SKILL_FOLDERS)
    return files.filter(({ path }) => !classify(path)).map(resource)
  }
  if (!PLUGIN_MANIFEST.test(folded)) return []
  const plugin = folderOf(folder)
  const prompts = filesIn(plugin, ['commands', 'agents', 'output-styles']).filter(({ path }) => isMarkdown(path))
  const settings = ['hooks/hooks.json', '.lsp.json'].flatMap((name) => index.at(inFolder(plugin, name)))
  return [...prompts.map((file) => visit(file, 'instructions')), ...settings.map((file) => visit(file, 'config'))]
}
