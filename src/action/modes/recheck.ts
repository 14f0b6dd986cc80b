import { plural } from '../../core/text.ts'
import { latchJobsIn } from '../../gather/workflows.ts'
import { defaultBranch } from '../../github/compare.ts'
import { currentEvent } from '../../github/event.ts'
import { newestRunsOf, reRun, type WorkflowRun } from '../../github/runs.ts'
import { isPullUpdate } from '../../subject/payload.ts'
import { pullsOf } from '../../subject/read-subject.ts'
import { sessionFor } from '../connect.ts'
import type { Inputs } from '../inputs.ts'
import type { Outcome } from '../publish.ts'

/** Takes only a pull request's number from the event, and decides nothing: the check reads the reviews for itself. */
export async function recheck(inputs: Inputs): Promise<Outcome> {
  const { api, tree } = sessionFor(inputs)
  const done = (reason: string): Outcome => ({ report: { verdict: 'pass', reason, findings: [], agentFiles: [] } })
  const numbers = await pullsOf(api, currentEvent())
  if (numbers.length === 0) return done('This event belongs to no open pull request.')

  const [runs, trunk] = await Promise.all([
    Promise.all(numbers.map((number) => newestRunsOf(api, number))),
    defaultBranch(api).then(({ tip }) => tree(tip)),
  ])
  const jobs = await latchJobsIn(trunk)
  // A required workflow lives in another repository, and is known by its name alone.
  const isCheck = ({ path, name }: WorkflowRun) =>
    trunk.entries.has(path)
      ? jobs.some((job) => job.path === path && job.mode === 'check')
      : /agent-latch/i.test(`${name} ${path}`)
  const checks = new Map(
    runs
      .flat()
      .filter((run) => isPullUpdate(run.event) && isCheck(run))
      .map((run) => [run.id, run]),
  )
  await Promise.all([...checks.values()].map((run) => reRun(api, run)))
  return done(
    checks.size > 0
      ? `Started ${plural(checks.size, 'check')} again.`
      : 'No workflow with "mode: check" has run on this pull request’s head.',
  )
}
