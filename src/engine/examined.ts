import type { FileKind } from '../core/file-kinds.ts'
import type { Entry, Tree } from '../core/tree.ts'
import { calledPaths, type Callees } from '../settings/workflows/calls.ts'
import type { Loaded } from '../surface/surface.ts'
import type { Content, TextCache } from '../surface/text-cache.ts'
import type { AgentFile } from './analysis.ts'

export const MAX_AGENT_FILES = 10_000

export interface Version {
  entry: Entry
  /** Absent for what is never read: an asset, a submodule, or a file past the limit. */
  content?: Content
  /** For a workflow or a local action, all that it calls in its own tree. */
  callees?: Callees
}

/** An agent file, with the versions of it that the checks compare. */
export interface Examined {
  path: string
  loaded: Loaded
  status: AgentFile['status']
  previousPath?: string
  /** The name that agents knew a renamed file by. */
  previouslyLoadedAt?: string
  /** Absent when all of the file is new to agents. */
  before?: Version
  after?: Version
}

export function statusOf(existed: boolean, exists: boolean): AgentFile['status'] {
  if (!exists) return 'deleted'
  return existed ? 'modified' : 'added'
}

/** The agent files at `paths`, as they stand in one tree. */
export function examineAll(
  reader: TextCache,
  tree: Tree,
  files: ReadonlyMap<string, Loaded>,
  paths: string[],
): Promise<Examined[]> {
  const examine = async (path: string): Promise<Examined> => {
    const loaded = files.get(path)!
    return { path, loaded, status: 'present', after: await versionOf(reader, tree, path, loaded.kind) }
  }
  return Promise.all(paths.map(examine))
}

export async function versionOf(
  reader: TextCache,
  tree: Tree,
  path: string,
  kind: FileKind,
): Promise<Version | undefined> {
  const entry = tree.entries.get(path)
  if (!entry || entry.kind === 'submodule' || (kind === 'asset' && entry.kind === 'file')) return entry && { entry }
  const content = await reader.read(tree, entry)
  return { entry, content, callees: kind === 'workflow' ? await calleesOf(reader, tree, content.text) : undefined }
}

async function calleesOf(reader: TextCache, tree: Tree, text = ''): Promise<Callees> {
  const callees = new Map<string, string>()
  for (let texts = [text]; texts.length > 0;) {
    const paths = texts.flatMap(calledPaths).filter((path) => tree.entries.has(path) && !callees.has(path))
    const read = await reader.textsAt(tree, paths)
    for (const [path, called] of read) callees.set(path, called)
    texts = [...read.values()]
  }
  return callees
}

/** The text of a regular file. A symlink has none here, as its content is only its target. */
export function fileTextOf(version: Version | undefined): string | undefined {
  return version?.entry.kind === 'file' ? version.content?.text : undefined
}
