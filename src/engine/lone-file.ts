import { classify } from '../agents/catalog.ts'
import { AGENTS } from '../agents/index.ts'
import type { Agent } from '../agents/record.ts'
import { checkContent } from '../checks/content/index.ts'
import { checkOwners } from '../checks/owners/check.ts'
import { looseEndFinding } from '../checks/surface/loose-ends.ts'
import type { Finding } from '../core/finding.ts'
import { CODEOWNERS_PATHS } from '../core/own-names.ts'
import { foldPath, nameOf } from '../core/paths.ts'
import type { Unreadable } from '../core/tree.ts'
import type { Policy } from '../policy/policy.ts'
import { importsFromMachine } from '../surface/references.ts'
import type { Loaded } from '../surface/surface.ts'
import { contentOf, readableText } from '../surface/text-cache.ts'
import type { CheckedFiles } from './agent-files.ts'
import { checkFile, describeFile, refusalOf } from './check-file.ts'
import type { Examined } from './examined.ts'
import { UNGOVERNED } from './governance.ts'
import { brokenPolicy, brokenPolicyFinding, policyFrom } from './policy.ts'
import { asOwnText } from './whose-text.ts'

export interface LoneFile {
  /** As findings will name it. */
  path: string
  /** Its whole path, with forward slashes, whose end may tell its kind. */
  fullPath: string
  bytes: Buffer | Unreadable
  as?: 'instructions' | 'message'
}

/** Judges one file with no repository around it: by its kind if the name tells, else as instructions. */
export async function analyseFile(file: LoneFile, { guard }: Policy): Promise<CheckedFiles> {
  const { path, as } = file
  const subject = subjectOf(file)
  const [loaded, content] = [subject.loaded, subject.after!.content!]
  const options = { inChange: false, guard }
  if (as === 'message' && content.text !== undefined) {
    const after = readableText(content)
    return { findings: [...refusalOf(subject, options), ...checkContent({ path, after }, as)], agentFiles: [] }
  }
  const ofKind = content.text !== undefined ? await checkByKind(path, loaded, content.text) : []
  return { findings: [...asOwnText(checkFile(subject, options)), ...ofKind], agentFiles: [describeFile(subject, [])] }
}

export function subjectOf(file: LoneFile, loaded = roleOf(file)): Examined {
  const { path, bytes } = file
  return { path, loaded, status: 'present', after: { entry: { path, kind: 'file' }, content: contentOf(bytes) } }
}

export function roleOf({ path, fullPath, as }: LoneFile): Loaded {
  const names = fullPath.split('/')
  // Some kinds are known by their path from the repository's root. With no known root, each path ending is tried.
  const readings = as ? [] : [path, ...[3, 2, 1].map((count) => names.slice(-count).join('/')), fullPath]
  for (const loadedAt of readings) {
    const found = classify(loadedAt)
    if (found) return { kind: found.kind, agents: found.agents, chain: [], loadedAt }
  }
  const keeper = as ? undefined : keeperOfState(fullPath)
  if (keeper) return { kind: 'config', agents: [keeper.name], chain: [], loadedAt: path }
  return { kind: 'instructions', agents: [], chain: [], loadedAt: as ? 'AGENTS.md' : path }
}

/** The agent that keeps its state, and some settings with it, in a file of this name. */
export function keeperOfState(path: string): Agent | undefined {
  return AGENTS.find(({ home }) => home?.state?.file === foldPath(nameOf(path)))
}

export async function checkByKind(path: string, { kind, loadedAt }: Loaded, text: string): Promise<Finding[]> {
  if (kind === 'instructions') {
    return importsFromMachine(loadedAt, text).map((end) => looseEndFinding({ ...end, why: 'outside', path }, false))
  }
  if (kind === 'codeowners') {
    const place = CODEOWNERS_PATHS.find((name) => name.includes('/') && path.endsWith(name)) ?? 'CODEOWNERS'
    return checkOwners({ head: new Map([[place, text]]), agentPaths: [] }).map((finding) => ({ ...finding, path }))
  }
  if (kind !== 'policy') return []
  return policyFrom(Buffer.from(text), path, UNGOVERNED).then(
    () => [],
    (error) => [brokenPolicyFinding(path, brokenPolicy(error))],
  )
}
