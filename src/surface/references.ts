import { classify, isSkillResource } from '../agents/catalog.ts'
import { LatchError } from '../core/errors.ts'
import { isMarkdown } from '../core/file-kinds.ts'
import type { Reference } from '../core/file-versions.ts'
import { folderOf } from '../core/paths.ts'
import { runsByItself } from '../settings/file-format.ts'
import { agentSettingsChanged, commandReferences, configReferences } from '../settings/read.ts'
import { isAgentWorkflow } from '../settings/workflows/read.ts'
import { workflowReferences } from '../settings/workflows/references.ts'
import { importsOf, markdownMentions, type Import } from './imports.ts'
import { inAnyOrder, onlyVersionsDiffer, packageScripts, scriptsOnly } from './manifests.ts'
import type { Loaded, Visit } from './surface.ts'

/** A reference from any kind of file. */
export interface Edge extends Omit<Reference, 'match'> {
  /** `import` names one file: an agent does not expand a folder. */
  match: Reference['match'] | 'import'
}

/** What one file leads to. */
export interface Outgoing {
  edges: Edge[]
  mentions: string[]
  /** Set when the file is nested too deeply to say. */
  tooDeep?: boolean
}

const MAY_BE_SHELL = /\.(?:ba|z)?sh$|(?:^|\/)[^./]+$/i
const SHELL_SHEBANG = /^#!.{0,40}\b(?:ba|z|da)?sh\b/
// Amp expands globs. Asking for an extension keeps `@types/*` and `**@user**` out.
const GLOB_IMPORT = /\*[^/]{0,64}\.[a-z]+$/i
// An absolute import counts only under these folders. Others, such as `@/components/x`, are bundler aliases.
const SYSTEM_FOLDER =
  /^\/(?:etc|home|root|users|proc|sys|dev|var|run|tmp|opt|usr|mnt|srv|private|github|workspaces?|\.\.)\//i

/** Whether a file of this role can lead to others, and so must be read even when it is unchanged. */
export function canRefer({ kind, loadedAt, imported, runs, scripts }: Visit): boolean {
  if (imported || scripts || kind === 'config' || kind === 'workflow') return true
  if (runs) return MAY_BE_SHELL.test(loadedAt)
  return kind === 'instructions' && !isSkillResource(loadedAt)
}

/** Whether an agent reads settings from the file. An imported `compose.yml` is only text to it, whatever its keys. */
export function holdsSettings({ kind, loadedAt }: Loaded): boolean {
  if (kind === 'instructions') return isMarkdown(loadedAt) || classify(loadedAt)?.kind === kind
  return kind === 'config' || (kind === 'script' && runsByItself(loadedAt))
}

/** Whether a shared file holds anything that concerns an agent. */
export function concernsAgents({ kind, loadedAt }: Visit, text: string): boolean {
  return orIfTooDeep(true, () =>
    kind === 'workflow' ? isAgentWorkflow(text) : agentSettingsChanged({ path: loadedAt, after: text }),
  )
}

export function outgoingOf(visit: Visit, text: string): Outgoing {
  const { kind, loadedAt, imported } = visit
  return orIfTooDeep<Outgoing>({ edges: [], mentions: [], tooDeep: true }, () => {
    if (kind === 'workflow') return { edges: workflowReferences(loadedAt, text), mentions: [] }
    if (visit.scripts ?? visit.runs) return { edges: runBy(visit, text), mentions: [] }
    const settings = holdsSettings(visit) ? configReferences(loadedAt, text) : []
    if (kind !== 'instructions' && !imported) return { edges: settings, mentions: [] }

    const bases = basesOf(visit)
    const imports = importsOf(loadedAt, text).flatMap(({ target, line }) => {
      const match = GLOB_IMPORT.test(target) ? 'glob' : 'import'
      if (target.startsWith('/') && !SYSTEM_FOLDER.test(target)) return []
      return bases.map((from): Edge => ({ target, line, from, match, loadedAs: 'instructions' }))
    })
    return { edges: [...settings, ...imports], mentions: markdownMentions(text) }
  })
}

/**
 * What a package script or a shell script runs in turn. A program's own imports are not followed: they lead to all of
 * a project's source.
 */
function runBy(visit: Visit, text: string): Edge[] {
  const { entry, scripts } = visit
  const folder = folderOf(entry.path)
  if (scripts) {
    return (packageScripts(text, scripts) ?? []).flatMap(({ command, line }) =>
      commandReferences(command, folder, line),
    )
  }
  if (!/sh$/i.test(entry.path) && !SHELL_SHEBANG.test(text)) return []
  // A script finds its neighbours through a variable, which may stand for its own folder or for the project's.
  return basesAndRoot(visit).flatMap((from) => commandReferences(text, from, 1))
}

/** The imports that lead out of any repository, wherever the file lies. */
export function importsFromMachine(path: string, text: string): Import[] {
  const found = importsOf(path, text).filter(({ target }) => target.startsWith('~/') || SYSTEM_FOLDER.test(target))
  return found.filter(({ line }, at) => line !== found[at - 1]?.line)
}

/** The folders that an import may be relative to: the file's own and, for rules and commands, the project's. */
function basesOf({ entry, loadedAt }: Visit): string[] {
  const dotFolder = `/${folderOf(loadedAt)}`.indexOf('/.')
  const project = dotFolder === -1 ? [] : [loadedAt.slice(0, Math.max(0, dotFolder - 1))]
  return [...new Set([folderOf(entry.path), folderOf(loadedAt), ...project])]
}

export function basesAndRoot(visit: Visit): string[] {
  return [...new Set([...basesOf(visit), ''])]
}

/** Whether an error says that a file is nested past what a parser will take. */
export function isTooDeep(error: unknown): error is Error {
  return error instanceof LatchError || error instanceof RangeError
}

export function orIfTooDeep<Value>(fallback: Value, compute: () => Value): Value {
  try {
    return compute()
  } catch (error) {
    if (isTooDeep(error)) return fallback
    throw error
  }
}

/** Whether the part of a file that agents use has changed. It counts as changed if either text is unknown. */
export function changesAgentPart(path: string, loaded: Loaded, old?: string, current?: string): boolean {
  if (old === undefined || current === undefined) return true
  const { shared, scripts, imported, loadedAt } = loaded
  if (shared) return orIfTooDeep(true, () => agentSettingsChanged({ path: loadedAt, before: old, after: current }))

  const scriptLines = (text: string) => inAnyOrder(scriptsOnly(text, scripts!))
  if (scripts && scriptLines(old) !== scriptLines(current)) return true
  if (imported) return classify(path) !== undefined || !onlyVersionsDiffer(path, old, current)
  return !scripts
}
