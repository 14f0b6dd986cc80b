import { codeownersInForce, type Candidates } from '../checks/owners/codeowners.ts'
import { PROJECT_DOC, type ProjectDocs } from '../checks/surface/padding.ts'
import { surfaceRules } from '../checks/surface/rules.ts'
import { checkShadowing } from '../checks/surface/shadowing.ts'
import { createFinding, type Finding } from '../core/finding.ts'
import { CODEOWNERS_PATHS } from '../core/own-names.ts'
import { plural } from '../core/text.ts'
import type { Tree } from '../core/tree.ts'
import type { Surface } from '../surface/surface.ts'
import type { TextCache } from '../surface/text-cache.ts'
import type { AgentFile, AnalysisOptions } from './analysis.ts'
import { checkFile, describeFile, type CheckOptions } from './check-file.ts'
import { MAX_AGENT_FILES, versionText, type Examined } from './examined.ts'

interface Context extends CheckOptions, Pick<AnalysisOptions, 'onProgress'> {
  /** All agent files, and not only the subjects. */
  surface: Surface
  codeowners: Candidates
}

/** What an audit and a change both do with their agent files. */
export function checkAgentFiles(
  subjects: Examined[],
  context: Context,
): { agentFiles: AgentFile[]; findings: Finding[] } {
  const { surface, inChange, guard, onProgress } = context
  const ofFiles = subjects.flatMap((subject, done) => {
    onProgress?.('Checking agent files', done, subjects.length)
    return checkFile(subject, { inChange, guard })
  })
  const arrivals = subjects
    .filter(({ status }) => status !== 'modified' && status !== 'deleted')
    .map(({ path, after }) => ({ path, text: versionText(after) ?? '' }))
  const codeowners = codeownersInForce(context.codeowners)
  return {
    agentFiles: subjects.map((subject) => describeFile(subject, codeowners.ownersOf(subject.path))),
    findings: [...ofFiles, ...checkShadowing({ arrivals, paths: surface.files.keys(), inChange })],
  }
}

export function checkCount(paths: readonly string[]): Finding[] {
  const path = paths[MAX_AGENT_FILES]
  if (path === undefined) return []
  const message = `${plural(paths.length - MAX_AGENT_FILES, 'agent file')}, from this one on, went unread.`
  return [createFinding(surfaceRules.tooMany, { path, message })]
}

export function readCodeowners(reader: TextCache, tree: Tree): Promise<Candidates> {
  // One that is a link, or too large to read, still stops GitHub from looking further, and gives no file an owner.
  return textsAt(
    reader,
    tree,
    CODEOWNERS_PATHS.filter((path) => tree.entries.has(path)),
  )
}

export function readProjectDocs(reader: TextCache, tree: Tree, { files }: Surface): Promise<ProjectDocs> {
  return textsAt(
    reader,
    tree,
    [...files.keys()].filter((path) => PROJECT_DOC.test(path)),
  )
}

async function textsAt(reader: TextCache, tree: Tree, paths: string[]): Promise<Map<string, string>> {
  return new Map(await Promise.all(paths.map(async (path) => [path, (await reader.textAt(tree, path)) ?? ''] as const)))
}
