// Agent files with no owner. Each has its own finding until the policy has seen it, so that `ignore` can name one file.
import { createFinding, worstFirst, type Finding } from '../../core/finding.ts'
import { plural, someOf } from '../../core/text.ts'
import { getOrInsert, memoize } from '../../core/values.ts'
import {
  codeownersInForce,
  linesToPaste,
  parseCodeowners,
  patternFor,
  unreadPaths,
  type Candidates,
} from './codeowners.ts'
import { ownersRules } from './rules.ts'
import { widePatterns } from './wide-patterns.ts'

export interface Gap {
  path: string
  /** Completes "has no code owner: …". */
  cause: string
  /** What tells the cause from others, if its text holds a line number. */
  identity?: string
  /** Whom to suggest. Absent when nothing is left to do. */
  owners?: string[]
}

interface GapFinding extends Finding {
  gap?: { cause: string; fingerprint: string; inChange: boolean }
}

export function gapsIn(candidates: Candidates, paths: readonly string[]): Gap[] {
  const file = codeownersInForce(candidates)
  const unread = unreadPaths(candidates).map((path) => parseCodeowners(path, candidates.get(path)!))
  return paths.flatMap((path) => {
    if (file.covers(path)) return []
    const because = (cause: string, owners = file.usualOwners()): Gap => ({ path, cause, owners })
    const lines = file.matching(path)
    const earlier = lines.findLast(({ owners }) => owners.length > 0)
    const other = unread.find((candidate) => candidate.covers(path))
    if (earlier) {
      const { line, pattern } = lines.at(-1)!
      return { ...because(`line ${line} of ${file.path} takes the owner away`, earlier.owners), identity: pattern }
    }
    if (other) return because(`${other.path} gives one, but GitHub reads only ${file.path}`, other.ownersOf(path))
    if (file.tooLarge) return because(`${file.path} is too large for GitHub to load`)
    if (candidates.size === 0) return because('the repository has no CODEOWNERS file')
    return because(`no line of ${file.path} gives one`)
  })
}

/** `agentPaths` are all agent files, which the suggested lines must leave with their owners. */
export function uncovered(
  gaps: Gap[],
  candidates: Candidates,
  agentPaths: readonly string[],
  { inChange = false } = {},
): Finding[] {
  if (gaps.length === 0) return []
  const file = codeownersInForce(candidates)
  const wide = widePatterns(file, new Map(gaps.map(({ path, owners = [] }) => [path, owners])), agentPaths)
  // A first CODEOWNERS file must own itself.
  const itself = candidates.size === 0 ? [patternFor(file.path)] : []
  const fingerprintOf = memoize(
    (identity: string) => createFinding(ownersRules.uncovered, { path: '', message: '', identity }).fingerprint,
  )
  return gaps.map(({ path, cause, identity = cause, owners }): GapFinding => {
    const fingerprint = fingerprintOf(identity)
    const finding = createFinding(ownersRules.uncovered, {
      path,
      // The gap is the base branch's, so the change is not to blame.
      severity: inChange ? 'low' : undefined,
      message: `This agent file has no code owner: ${cause}.`,
      suggestion: owners && linesToPaste([...itself, wide.get(path) ?? patternFor(path)], owners),
      identity: path,
    })
    return { ...finding, aliases: [fingerprint], gap: { cause, fingerprint, inChange } }
  })
}

/** Makes one finding of the files that share a cause. In a change, those that the policy has raised stay apart. */
export function foldGaps(findings: readonly GapFinding[]): Finding[] {
  const apart: Finding[] = []
  const byCause = new Map<string, { cause: string; fingerprint: string; files: Finding[] }>()
  for (const { gap, ...finding } of findings) {
    if (!gap || (gap.inChange && finding.severity !== 'low')) apart.push(finding)
    else getOrInsert(byCause, gap.fingerprint, () => ({ ...gap, files: [] })).files.push(finding)
  }
  const folded = [...byCause.values()].map(({ cause, fingerprint, files }) => {
    const first = files[0]!
    if (files.length === 1) return first
    const paths = files.map(({ path }) => path)
    const message = `${plural(paths.length, 'agent file')} have no code owner: ${cause}. They are ${someOf(paths)}.`
    const lines = new Set(files.flatMap(({ suggestion }) => suggestion?.split('\n') ?? []))
    return { ...first, message, suggestion: first.suggestion && [...lines].join('\n'), fingerprint }
  })
  return [...apart, ...folded].sort(worstFirst)
}
