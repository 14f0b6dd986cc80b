import { createFinding, type Finding, type FindingDetails } from '../../core/finding.ts'
import { defineRule } from '../define-rule.ts'

const ACCEPT =
  'If the change is yours, review it and run `agent-latch baseline write`, with `--global` for a home folder’s file. ' +
  'If not, undo it, find what made it and rotate the credentials that were in reach.'

export const driftRules = {
  added: defineRule('drift/added', 'high', {
    title: 'An agent file appeared',
    why: 'An install script or a build can write instructions that no diff shows, and the next agent obeys them.',
    fix: ACCEPT,
  }),
  changed: defineRule('drift/changed', 'high', {
    title: 'An agent file differs from its record',
    why: 'What the agent would load is no longer what was reviewed.',
    fix: ACCEPT,
  }),
  removed: defineRule('drift/removed', 'high', {
    title: 'An agent file disappeared',
    why: 'Removing a file takes its rules and hooks away, and can make an agent fall back on another.',
    fix: ACCEPT,
  }),
  unreadable: defineRule('drift/unreadable', 'high', {
    title: 'A baseline, or a file that it should cover, cannot be read',
    why: 'What cannot be compared may have changed.',
    fix: 'Make it a regular, readable file. Write a damaged baseline again with `agent-latch baseline write`.',
  }),
  staleBaseline: defineRule('drift/stale-baseline', 'medium', {
    title: 'The change leaves the baseline stale',
    why: 'Once it merges, the audit and `baseline check` report the file as drift.',
    fix: 'Run `agent-latch baseline write` and commit the result with the change.',
  }),
}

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
