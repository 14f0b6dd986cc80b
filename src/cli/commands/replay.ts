import { LatchError } from '../../core/errors.ts'
import { plural } from '../../core/text.ts'
import { changesIn, lastCommits } from '../../disk/git-history.ts'
import { commitOf } from '../../disk/git-tree.ts'
import { rememberingWalk } from '../../engine/last-walk.ts'
import { renderJson } from '../../report/json.ts'
import { painter } from '../../report/pretty.ts'
import { renderCommit, renderTotals, replayed, totalsOf, type Replayed } from '../../report/replay.ts'
import { errorReport } from '../../trust/verdict.ts'
import { choice, FLOOR_HELP, parseCommand, REPORT_OPTIONS, reportOptions, type ReportOptions } from '../options.ts'
import { withJsonError } from '../output.ts'
import { hasColour, print, showProgress } from '../terminal.ts'
import { judgeChange } from './diff.ts'

const DEFAULT_COUNT = 50
// Git reads the count as a 32-bit number.
const COUNT = /^0*[1-9]\d{0,8}$/

export const help = `Usage: agent-latch replay [OPTIONS] [N]

Shows what diff would have said of the last N commits of this branch (${DEFAULT_COUNT} by default), newest first.
It follows first parents, so a merge counts as one commit. Each is judged under its parent's policy.

  --format FORMAT   pretty (the default) or json
  --fail-on LEVEL   low, medium, high or none; the default is the policy's, else high
  --config FILE     a policy file to try on these commits
${FLOOR_HELP}

Exit status: 0 whatever the verdicts, 2 if no commit could be judged.`

export function run(args: string[]): Promise<number> {
  const negative = args.find((word) => /^-\d/.test(word))
  const { values, positionals } = parseCommand(
    args.filter((word) => word !== negative),
    REPORT_OPTIONS,
  )
  choice('--format', values.format, ['pretty', 'json'])
  const count = negative ?? (positionals.length > 0 ? positionals.join(' ') : String(DEFAULT_COUNT))
  if (!COUNT.test(count)) {
    throw new LatchError(`replay takes a number of commits from 1 up, such as \`replay 100\`, not "${count}".`)
  }
  const options = reportOptions(values)
  return withJsonError(options, () => replay(process.cwd(), Number(count), options))
}

async function replay(repoDir: string, count: number, options: ReportOptions): Promise<number> {
  const head = commitOf(repoDir, 'HEAD')
  if (!head) throw new LatchError('This branch has no commit yet, so there is nothing to replay.')
  const { commits, isShallow } = lastCommits(repoDir, head, count)
  const deepen = `This clone is shallow, so ${plural(commits.length, 'commit')} can be replayed. For more, run \`git fetch --unshallow\`.`
  if (commits.length === 0) throw new LatchError(deepen)

  const paint = painter(hasColour('stdout'))
  const changeOf = changesIn(repoDir)
  const walk = rememberingWalk()
  const results: Replayed[] = []
  for (const commit of commits) {
    showProgress('Replaying commits', results.length, commits.length)
    const judge = async () => judgeChange(changeOf(commit), options, { walk })
    const result = replayed(commit, await judge().catch(errorReport), process.env)
    results.push(result)
    if (options.format === 'json') continue
    print(renderCommit(result, paint))
  }

  const totals = totalsOf(results)
  const json = { commits: results, totals, shallow: isShallow }
  print(options.format === 'json' ? renderJson(json) : renderTotals(results, paint))
  if (isShallow) print(`${deepen}\n`, 'stderr')
  return totals.error === totals.commits ? 2 : 0
}
