import { getInput } from '@actions/core'
import { choiceReader } from '../core/choice.ts'
import { LatchError } from '../core/errors.ts'
import { SEVERITIES } from '../core/finding.ts'
import { ACTION_MODES, DEFAULT_POLICY_PATH } from '../core/own-names.ts'
import { toText } from '../core/text.ts'
import { floorFrom } from '../engine/governance.ts'
import { reviewerFrom } from '../opinion/reviewer.ts'
import { parseAllowList } from '../trust/allow-list.ts'
import { judgedInThisJob } from './judged.ts'

export type Inputs = ReturnType<typeof readInputs>

export function readInputs() {
  // Trimming would take the indent from the first line alone.
  const given = toText(Buffer.from(getInput('floor', { trimWhitespace: false })))
  const mode = wordIn('mode', ACTION_MODES) ?? 'gate'
  // Whatever the gate took for an agent file has to be put back.
  const judged = mode === 'restore' ? judgedInThisJob() : undefined
  const floor = given.trim() ? given : judged?.floor
  const requiredPath = policyPath(getInput('config'))
  return {
    mode,
    floor,
    governance: { floor: floor ? floorFrom(floor, 'Input floor') : undefined, requiredPath },
    token: getInput('github-token'),
    teamsToken: getInput('teams-token'),
    allowList: parseAllowList(getInput),
    onDeny: wordIn('on-deny', ['fail', 'skip']) ?? 'fail',
    thread: wordIn('thread', ['deny', 'drop']) ?? 'deny',
    failOn: wordIn('fail-on', [...SEVERITIES, 'none']),
    policyPath: requiredPath ?? judged?.policyPath ?? DEFAULT_POLICY_PATH,
    comment: wordIn('comment', ['true', 'false']) === 'true',
    reply: wordIn('reply', ['true', 'false']) !== 'false',
    trackingIssue: wordIn('tracking-issue', ['true', 'false']) === 'true',
    repositories: getInput('repositories').match(/[^\s,]+/g) ?? [],
    reports: getInput('reports'),
    baseSha: fullSha('base-sha'),
    reviewer: reviewerFrom(getInput('reviewer-url'), getInput('reviewer-model'), getInput('reviewer-key')),
  }
}

const oneOf = choiceReader((name, value, words) => `Input ${name} is "${value}". It takes one of: ${words}.`)

function wordIn<const Word extends string>(name: string, words: readonly Word[]): Word | undefined {
  return oneOf(name, getInput(name) || undefined, words)
}

function fullSha(name: string): string | undefined {
  const given = getInput(name)
  if (given && !/^(?:[\da-f]{40}|[\da-f]{64})$/i.test(given)) {
    throw new LatchError(`Input ${name} is "${given}". It takes a full commit SHA: the gate's output of that name.`)
  }
  return given.toLowerCase() || undefined
}

function policyPath(given: string): string | undefined {
  const path = given.replaceAll('\\', '/').replace(/^(?:\.\/)+/, '') || DEFAULT_POLICY_PATH
  if (path.split('/').some((name) => ['', '.', '..'].includes(name))) {
    throw new LatchError(
      `Input config is "${given}". It takes a path from the repository's root, such as ${DEFAULT_POLICY_PATH}.`,
    )
  }
  // The runner fills in the default, so that path cannot be told from none, and its file stays optional.
  return path === DEFAULT_POLICY_PATH ? undefined : path
}
