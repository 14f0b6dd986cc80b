import { get, textsOf, type Node } from '../../formats/node.ts'
import { ANY_VALUE, PRESENT, STRANGER, type KnownValues, type Value } from './evaluate.ts'

interface OutsideEvent {
  /** The objects in its payload; the first is what the sender wrote. */
  payload: string[]
  /** The activity types that someone with no rights can cause. */
  open: string[]
}

const WRITING = ['created', 'edited']
const PULL_REQUEST: OutsideEvent = {
  payload: ['pull_request'],
  open: 'opened synchronize reopened edited closed ready_for_review converted_to_draft'.split(' '),
}

/** The events that can be about what a stranger wrote. */
const OUTSIDE_EVENTS = new Map<string, OutsideEvent>([
  ['issues', { payload: ['issue'], open: ['opened', 'edited', 'reopened', 'closed'] }],
  ['issue_comment', { payload: ['comment', 'issue'], open: WRITING }],
  ['discussion', { payload: ['discussion'], open: [...WRITING, 'answered'] }],
  ['discussion_comment', { payload: ['comment', 'discussion'], open: WRITING }],
  ['pull_request', PULL_REQUEST],
  ['pull_request_target', PULL_REQUEST],
  ['pull_request_review', { payload: ['review', 'pull_request'], open: ['submitted', 'edited'] }],
  ['pull_request_review_comment', { payload: ['comment', 'pull_request'], open: WRITING }],
  ['workflow_run', { payload: ['workflow_run'], open: ['requested', 'in_progress', 'completed'] }],
  ['fork', { payload: [], open: ['created'] }],
  ['watch', { payload: [], open: ['started'] }],
])
const PAYLOAD_OBJECTS = new Set([...OUTSIDE_EVENTS.values()].flatMap(({ payload }) => payload))
// CONTRIBUTOR is anyone with one merged commit.
const ASSOCIATIONS = ['NONE', 'CONTRIBUTOR', 'FIRST_TIME_CONTRIBUTOR', 'FIRST_TIMER']
const AS_STRANGER = new Map<string, Value[]>([
  ['user.login', [STRANGER]],
  ['user.id', [STRANGER]],
  ['user.type', ['User']],
  ['author_association', ASSOCIATIONS],
  ['head.repo.fork', [true]],
  ['head_repository.fork', [true]],
  ['event', [...OUTSIDE_EVENTS.keys()]],
  ...['head.repo', 'head_repository']
    .flatMap((repository) => ['full_name', 'id', 'owner.login'].map((key) => `${repository}.${key}`))
    .concat('head.user.login', 'actor.login', 'triggering_actor.login')
    .map((path): [string, Value[]] => [path, [STRANGER]]),
])
const SENDER = /^github\.(?:actor|actor_id|triggering_actor|event\.sender\.(?:login|id))$/

export function isOutsideEvent(event: string): boolean {
  return OUTSIDE_EVENTS.has(event)
}

export function isSender(path: string): boolean {
  return SENDER.test(path) || /^github\.event\.\w+\.user\.login$/.test(path)
}

/** The activity types that start the workflow; undefined for all of them. */
export function typesOf(event: string, trigger: Node): string[] | undefined {
  const types = textsOf(get(trigger, 'types'))
  if (types.length > 0) return types
  return OUTSIDE_EVENTS.get(event) === PULL_REQUEST ? ['opened', 'synchronize', 'reopened'] : undefined
}

/** What is known when we know only the event's name. */
export function anyoneSends(event: string): KnownValues {
  return (path) => (path === 'github.event_name' ? [event] : undefined)
}

/** What is known when the event is about a stranger's issue or fork, whoever caused it. */
export function aboutStranger(event: string): KnownValues {
  return payloadFacts(event, OUTSIDE_EVENTS.get(event)?.payload.at(-1))
}

/** What is known for each way in which a stranger can cause the event and have it run with secrets. */
export function strangerSends(event: string, trigger: Node): KnownValues[] {
  const { payload = [], open = [] } = (event !== 'pull_request' && OUTSIDE_EVENTS.get(event)) || {}
  const types = typesOf(event, trigger)
  const others = payloadFacts(event, payload[0])
  return open
    .filter((action) => types?.includes(action) ?? true)
    .map((action) => (path) => {
      if (SENDER.test(path)) return [STRANGER]
      if (path === 'github.event.sender.type') return ['User']
      if (path === 'github.event.action') return [action]
      if (/^github\.event\.(?:label|assignee|requested_reviewer)\b/.test(path)) return [null]
      // A stranger can close their pull request, but not merge it.
      if (path === 'github.event.pull_request.merged') return event === 'pull_request_target' ? [false] : undefined
      // A new pull request has no labels. Later events may have some, and an issue form can label a new issue.
      if (action === 'opened' && path.startsWith('github.event.pull_request.labels')) return ['']
      // A commenter may be the thread's author too.
      return others(path) ?? (isSender(path) ? [STRANGER, ANY_VALUE] : undefined)
    })
}

function payloadFacts(event: string, strangersObject: string | undefined): KnownValues {
  const payload = OUTSIDE_EVENTS.get(event)?.payload ?? []
  return (path) => {
    if (path === 'github.event_name') return [event]
    if (/^(?:github\.event\.)?inputs\./.test(path)) return [null]
    if (!path.startsWith('github.event.')) return undefined
    const [object = '', ...keys] = path.split('.').slice(2)
    if (PAYLOAD_OBJECTS.has(object) && !payload.includes(object)) return [null]
    if (PAYLOAD_OBJECTS.has(object) && keys.length === 0) return [PRESENT]
    return object === strangersObject ? AS_STRANGER.get(keys.join('.')) : undefined
  }
}
