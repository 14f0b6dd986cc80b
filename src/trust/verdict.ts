import { LatchError, messageOf } from '../core/errors.ts'
import type { Finding } from '../core/finding.ts'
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
