import { createFinding, type Finding, type FindingDetails } from '../../core/finding.ts'
import { CODEX_BASELINE_PATH } from '../../core/own-names.ts'
import { driftRules } from './rules.ts'

export interface Drift {
  path: string
  how: 'added' | 'changed' | 'removed' | 'unreadable'
}

const WHAT_HAPPENED = {
  added: 'appeared',
  changed: 'changed',
  removed: 'was removed',
  unreadable: 'cannot be read, so it may have changed',
}

/** `since` ends the sentence "This agent file changed ...". */
export function driftFinding({ path, how }: Drift, since: string, details: Partial<FindingDetails> = {}): Finding {
  const message = `This agent file ${WHAT_HAPPENED[how]} ${since}.`
  return createFinding(driftRules[how], { path, message, ...details })
}

export function refreshCommand(baselinePath: string): string {
  return baselinePath === CODEX_BASELINE_PATH
    ? `git ls-files -z '*AGENTS.md' '*AGENTS.override.md' | xargs -0 sha256sum > ${CODEX_BASELINE_PATH}`
    : 'agent-latch baseline write'
}
