import { context } from '@actions/github/lib/utils'

/** What the runner says of the run. Nothing here is interpreted: that is for src/subject. */
export interface RunEvent {
  name: string
  payload: unknown
  sha: string
  /** The login of whoever started this attempt, if it is a re-run. */
  reRunBy?: string
}

export function currentEvent(): RunEvent {
  const triggeringActor = process.env.GITHUB_TRIGGERING_ACTOR || context.actor
  const isReRun = context.runAttempt > 1 || triggeringActor !== context.actor
  return {
    name: context.eventName,
    payload: context.payload,
    sha: context.sha,
    reRunBy: isReRun ? triggeringActor : undefined,
  }
}
