import type { Finding } from '../core/finding.ts'
import { plural, shortened, someOf } from '../core/text.ts'
import { inert } from '../core/visible.ts'
import { secretMasker } from '../secrets/mask.ts'
import type { Report } from '../trust/verdict.ts'
import { maskReport } from './masked.ts'
import type { Paint } from './pretty.ts'

/** What `diff` says of one commit, masked. */
export interface Replayed extends Pick<Report, 'verdict' | 'reason' | 'findings'> {
  sha: string
  parent?: string
  subject: string
  /** The agent files that it changed. */
  paths: string[]
}

export interface Replay {
  commits: Replayed[]
  totals: ReturnType<typeof totalsOf>
  /** The clone ends before the commits that were asked for do. */
  shallow: boolean
}

const COLOURS = { pass: 'green', warn: 'yellow', fail: 'red', error: 'red' } as const
const MAX_SUBJECT = 60

export function replayed(
  { sha, parent, subject }: Pick<Replayed, 'sha' | 'parent' | 'subject'>,
  report: Report,
  env: NodeJS.ProcessEnv,
): Replayed {
  const { verdict, reason, findings, agentFiles } = maskReport(report, env)
  const paths = agentFiles.map(({ path }) => path)
  return { sha, parent, subject: secretMasker(env)(subject, 'prose'), verdict, reason, findings, paths }
}

export function totalsOf(commits: Replayed[]) {
  const count = (test: (commit: Replayed) => boolean) => commits.filter(test).length
  const having = (wanted: Replayed['verdict']) => count(({ verdict }) => verdict === wanted)
  return {
    commits: commits.length,
    pass: having('pass'),
    fail: having('fail'),
    error: having('error'),
    warned: count((commit) => outcomeOf(commit) === 'warn'),
    changedAgentFiles: count(({ paths }) => paths.length > 0),
  }
}

export function renderCommit(commit: Replayed, paint: Paint): string {
  const { sha, subject, verdict, reason, paths } = commit
  const outcome = outcomeOf(commit)
  const changed = paths.length > 0 ? `changes ${someOf(paths, 1)}` : ''
  const causes = verdict === 'error' ? reason : someOf(causesOf(commit)) || changed
  const columns = [paint(COLOURS[outcome], outcome.padEnd(5)), sha.slice(0, 9), inert(shortened(subject, MAX_SUBJECT))]
  return `${columns.join('  ')}${causes && `  ${paint(outcome === 'pass' ? 'dim' : 'bold', inert(`[ ${causes} ]`))}`}\n`
}

export function renderTotals(commits: Replayed[], paint: Paint): string {
  const { fail, pass, warned, error, changedAgentFiles } = totalsOf(commits)
  const counts = [`${fail} would fail`, `${pass} would pass (${warned} with a warning)`]
  if (error > 0) counts.push(`${error} could not be judged`)
  const causes = commits.flatMap(causesOf)
  const byRule = [...new Set(causes)]
    .map((rule) => ({ rule, count: causes.filter((cause) => cause === rule).length }))
    .sort((a, b) => b.count - a.count)
  const telling = commits.filter((commit) => commit.parent && causesOf(commit).length > 0)
  const example = telling.find(({ verdict }) => verdict === 'fail') ?? telling[0]
  const sha = example?.sha.slice(0, 9)
  return [
    '',
    paint('bold', `Of ${plural(commits.length, 'commit')}, ${counts.join(', ')}.`),
    ...byRule.map(({ rule, count }) => `  ${rule} in ${plural(count, 'commit')}`),
    ...(changedAgentFiles > 0
      ? [
          `Agent files changed in ${plural(changedAgentFiles, 'commit')}. From an author with no write access, that takes an approval.`,
        ]
      : []),
    ...(sha ? [`For the details of one, run: agent-latch diff ${sha}~ ${sha}`] : []),
    '',
  ].join('\n')
}

function outcomeOf(commit: Replayed): keyof typeof COLOURS {
  return commit.verdict === 'pass' && causesOf(commit).length > 0 ? 'warn' : commit.verdict
}

/** The rules that spoke, worst first. A notice is a cause only where nothing else can have failed the commit. */
function causesOf({ verdict, findings }: Replayed): Finding['rule'][] {
  const warnings = findings.filter(({ severity }) => severity !== 'low')
  return [...new Set((warnings.length === 0 && verdict === 'fail' ? findings : warnings).map(({ rule }) => rule))]
}
