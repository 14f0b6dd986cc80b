import type { Finding } from '../../core/finding.ts'
import { CODEOWNERS_PATHS } from '../../core/own-names.ts'
import { codeownersInForce, type Candidates, type Codeowners } from './codeowners.ts'
import { futureGaps, ignoredParts, overridden, uncovered, unprotected } from './gaps.ts'
import { lostCoverage } from './losses.ts'
import { ownersRules } from './rules.ts'

interface OwnersInput {
  /** As they will be once the change has merged: the head's where it touches them, else the tip's. */
  head: Candidates
  /** Every agent file that exists once the change has merged, touched or not. */
  agentPaths: readonly string[]
  /** Absent when there is no base. `touched` lists the agent files that the change adds, edits or renames. */
  change?: { tip: Candidates; touched: readonly string[] }
}

export function checkOwners({ head, agentPaths, change }: OwnersInput): Finding[] {
  const paths = lessCodeowners(agentPaths)
  if (!change) {
    if (head.size + paths.length === 0) return []
    const file = codeownersInForce(head)
    const gaps = [...uncovered(head, paths), ...overridden(file, paths), ...unprotected(head)]
    return [...gaps, ...futureGaps(file), ...ignoredParts(head)]
  }

  // GitHub requests reviews by the base branch's CODEOWNERS, even if this change edits it.
  const { tip } = change
  const touched = lessCodeowners(change.touched)
  const unreviewed = [...uncovered(tip, touched), ...overridden(codeownersInForce(tip), touched)]
  if (CODEOWNERS_PATHS.every((path) => tip.get(path) === head.get(path))) return unreviewed

  const [before, after] = [codeownersInForce(tip), codeownersInForce(head)]
  const known = new Set(ignoredParts(tip).map(({ fingerprint }) => fingerprint))
  return [
    ...unreviewed.map((finding) => lowerIfMended(finding, after)),
    ...lostCoverage(before, after, paths, head.size > 0),
    ...(before.covers(before.path) ? [] : unprotected(head)),
    ...ignoredParts(head).filter(({ fingerprint }) => !known.has(fingerprint)),
  ]
}

function lessCodeowners(paths: readonly string[]): string[] {
  return paths.filter((path) => !CODEOWNERS_PATHS.some((candidate) => candidate === path))
}

function lowerIfMended(finding: Finding, after: Codeowners): Finding {
  if (finding.rule !== ownersRules.uncovered.id || !after.covers(finding.path)) return finding
  const message =
    'No code owner reviews this change to an agent file: the owner that it names counts only once it has merged.'
  return { ...finding, severity: 'low', message }
}
