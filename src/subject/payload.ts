import { LatchError } from '../core/errors.ts'
import type { RunEvent } from '../github/event.ts'
import type { RawAccount } from '../github/people.ts'

interface Written {
  id?: number
  user?: RawAccount
  body?: string | null
  created_at?: string
  updated_at?: string
  submitted_at?: string
}

interface Opened extends Written {
  number: number
  title?: string
}

/** The parts of GitHub's webhook payloads that we read. */
export interface Payload {
  action?: string
  sender?: RawAccount
  pull_request?: Opened & { head: { sha: string }; stack?: { base: { ref: string } } | null }
  issue?: Opened & { pull_request?: unknown }
  discussion?: Opened
  comment?: Written
  review?: Written
  merge_group?: { head_sha: string; base_ref: string }
  workflow_run?: {
    event: string
    head_sha: string
    head_branch: string | null
    head_repository?: { full_name: string } | null
    actor?: RawAccount
    triggering_actor?: RawAccount
    created_at?: string
  }
  ref?: string
  before?: string
  after?: string
  forced?: boolean
  head_commit?: { id: string } | null
}

export function payloadOf(event: RunEvent): Payload {
  return event.payload as Payload
}

export function required<Key extends keyof Payload>(event: RunEvent, key: Key): NonNullable<Payload[Key]> {
  const value = payloadOf(event)[key]
  if (!value)
    throw new LatchError(`The ${event.name} event has no "${key}". Is GITHUB_EVENT_PATH the event's own file?`)
  return value
}

export function isPullUpdate(eventName: string): boolean {
  return eventName === 'pull_request' || eventName === 'pull_request_target'
}

/** The pull request that an event names by itself. */
export function pullNumberOf(event: RunEvent): number | undefined {
  const { pull_request, issue } = payloadOf(event)
  return pull_request?.number ?? (issue?.pull_request ? issue.number : undefined)
}
