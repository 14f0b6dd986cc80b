import { LatchError, messageOf } from '../core/errors.ts'
import type { Report } from './report.ts'

export function errorReport(error: unknown): Report {
  const reason = error instanceof LatchError ? error.message : `agent-latch could not finish: ${messageOf(error)}`
  return { verdict: 'error', reason, findings: [], agentFiles: [] }
}
