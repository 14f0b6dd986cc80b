import { setTimeout as sleep } from 'node:timers/promises'
import { ApiError, type Api } from './client.ts'

export type WorkflowRun = Awaited<ReturnType<typeof newestRunsOf>>[number]

const POLL_MS = 3000
const MAX_POLLS = 60

/** The newest run of each workflow and event on a pull request's head, since only that one counts as its check. */
export async function newestRunsOf({ octokit, repo }: Api, number: number) {
  const { data: pull } = await octokit.pulls.get({ ...repo, pull_number: number })
  if (pull.state !== 'open') return []
  const atHead = { ...repo, head_sha: pull.head.sha, per_page: 100 }
  const runs = await octokit.paginate(octokit.actions.listWorkflowRunsForRepo, atHead)
  const oldestFirst = runs.toSorted((a, b) => a.id - b.id)
  const newest = new Map(
    oldestFirst.map((run) => [`${run.event} ${run.path} ${run.head_repository?.id} ${run.head_branch}`, run]),
  )
  // Re-running a run that awaits a maintainer's "Approve and run" would start it without that approval.
  const started = [...newest.values()].filter(
    ({ status, conclusion }) => ![status, conclusion].includes('action_required'),
  )
  return started.map(({ id, name, path, event, status }) => ({
    id,
    name: name ?? '',
    path: path.replace(/@.*/, ''),
    event,
    headSha: pull.head.sha,
    isFinished: status === 'completed',
  }))
}

/** A run under way may have read the reviews already, so it is left to finish and then run again. */
export async function reRun({ octokit, repo }: Api, run: WorkflowRun): Promise<void> {
  const target = { ...repo, run_id: run.id }
  for (let polls = 0, { isFinished } = run; !isFinished; polls++) {
    if (polls === MAX_POLLS)
      throw new ApiError(`Run ${run.id} has not finished after three minutes. Re-run it when it has.`)
    await sleep(POLL_MS)
    isFinished = (await octokit.actions.getWorkflowRun(target)).data.status === 'completed'
  }
  try {
    await octokit.actions.reRunWorkflow(target)
  } catch (error) {
    // Another recheck got there first, and that attempt reads the same state as ours would.
    if (!(error instanceof ApiError && /already running/i.test(error.message))) throw error
  }
}
