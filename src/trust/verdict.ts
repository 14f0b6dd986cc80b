import { LatchError, messageOf } from '../core/errors.ts'
import { blocking, type Finding, type Threshold } from '../core/finding.ts'
import { plural } from '../core/text.ts'
import type { AgentFile } from '../engine/analysis.ts'

export type Verdict = 'pass' | 'fail' | 'error'

/** All that a reporter is told. */
export interface Report {
  verdict: Verdict
  /** One sentence: why this verdict. */
  reason: string
  findings: Finding[]
  agentFiles: AgentFile[]
  /** What would lift a refusal. */
  nextSteps?: NextStep[]
  /** Findings that a maintainer accepted for this commit. */
  accepted?: Finding[]
  gate?: { allowed: boolean; reason: string }
  repository?: string
  headSha?: string
  /** Names of the credentials that were in reach when drift was found. */
  rotate?: string[]
}

export interface NextStep {
  text: string
  /** A command or lines to paste. */
  paste?: string
}

export function errorReport(error: unknown): Report {
  const reason = error instanceof LatchError ? error.message : `agent-latch could not finish: ${messageOf(error)}`
  return { verdict: 'error', reason, findings: [], agentFiles: [] }
}

/** The verdict when no author is known: it rests on the findings alone. */
export function verdictOn(findings: readonly Finding[], threshold: Threshold): Pick<Report, 'verdict' | 'reason'> {
  const failing = blocking(findings, threshold).length
  if (failing > 0) return { verdict: 'fail', reason: `${plural(failing, 'finding')} at or above ${threshold}.` }
  if (findings.length === 0) return { verdict: 'pass', reason: 'No findings.' }
  return {
    verdict: 'pass',
    reason: threshold === 'none' ? 'Nothing fails under fail-on: none.' : `No finding at or above ${threshold}.`,
  }
}

/** The report of a run that had nothing to judge. */
export function passed(reason: string): Report {
  return { verdict: 'pass', reason, findings: [], agentFiles: [] }
}
