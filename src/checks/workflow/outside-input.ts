// How a stranger's code or text gets into an agent's job.
import type { AgentStep } from '../../settings/workflows/agent-steps.ts'
import { flowsInText, flowsOf, splicesOf } from '../../settings/workflows/expressions.ts'
import {
  inputOf,
  isCheckout,
  lineOf,
  scriptOf,
  type Job,
  type Step,
  type Text,
} from '../../settings/workflows/model.ts'
import { doubtAbout, refusesStrangers, type Exposed } from './exposure.ts'
import type { Hazard } from './hazard.ts'
import { workflowRules as rules } from './rules.ts'

const WRITTEN = 'issue|pull_request|discussion|comment|review'
const EVENT_TEXT = new RegExp(
  `^github(?:\\.head_ref|\\.event(?:\\.(?:${WRITTEN})(?:\\.(?:title|body|diff_hunk|path))?` +
    '|\\.pull_request\\.head\\.(?:ref|label|repo\\.(?:description|default_branch|homepage))|\\.changes\\..*' +
    '|\\.workflow_run\\.(?:head_branch|display_title)|\\..*commits?(?:\\.\\*)?\\.(?:message|(?:author|committer)\\.(?:name|email)))?)?$',
)
const BRANCH_NAME = /[._-](?:head[._-]?(?:ref|branch)(?:_?name)?|pr[_-]?branch)$/
const PULL_REF = /\bpull\/.{1,200}?\/(?:head|merge)\b/
const PULL_COMMAND = /\bgh pr checkout\b|\bgit (?:fetch|pull) .{0,200}?\bpull\/.{1,200}?\/(?:head|merge)\b/
/** The triggers that hand secrets to a run about a fork's pull request. */
const PRIVILEGED = ['pull_request_target', 'issue_comment', 'workflow_run']
const PROMPT_INPUT = /prompt|instructions|args$|^input$|^settings$/

export function outsideInputHazards(workflow: Exposed, job: Job, agents: AgentStep[]): Hazard[] {
  const last = job.steps.indexOf(agents.at(-1)!.step)
  return job.steps.flatMap((step, at) => {
    const scopes = [step, job, workflow]
    const agent = agents.find((candidate) => candidate.step === step)
    const prompts = [...step.inputs].flatMap(([name, text]) => (agent && PROMPT_INPUT.test(name) ? [text] : []))
    const script = scriptOf(step)
    return [
      ...(at <= last ? movingCheckout(workflow, job, step, scopes) : []),
      ...(script ? eventTextIn(script, scopes).map((use) => scriptSplice(workflow, job, step, use)) : []),
      ...prompts.flatMap((text) => eventTextIn(text, scopes)).map((use) => promptSplice(workflow, agent!, use)),
    ]
  })
}

type Scopes = Pick<Step, 'env'>[]

/** Returns a search for the first path of a kind that reaches an expression's value, directly or through `env`. */
function tracer(kind: RegExp): (source: string, scopes: Scopes) => string | undefined {
  const inVariable = new WeakMap<Text, string | undefined>()
  const resolve = (path: string, scopes: Scopes) => {
    const name = path.startsWith('env.') ? path.slice('env.'.length) : ''
    const value = scopes.find(({ env }) => env.has(name))?.env.get(name)
    if (!value) return kind.test(path) ? path : undefined
    if (!inVariable.has(value))
      inVariable.set(
        value,
        flowsInText(value.text).find((inner) => kind.test(inner)),
      )
    return inVariable.get(value)
  }
  return (source, scopes) =>
    flowsOf(source)
      .map((path) => resolve(path, scopes))
      .find(Boolean)
}

const eventTextOf = tracer(EVENT_TEXT)
const branchNameOf = tracer(BRANCH_NAME)

interface TextUse {
  path: string
  line: number
}

function eventTextIn({ text, line }: Text, scopes: Scopes): TextUse[] {
  return splicesOf(text).flatMap(({ source, lineOffset }) => {
    const path = eventTextOf(source, scopes)
    return path ? { path, line: line + lineOffset } : []
  })
}

function scriptSplice(workflow: Exposed, job: Job, step: Step, { path, line }: TextUse): Hazard {
  // A gate judges a comment's author, but a maintainer can start the job on a stranger's title or branch.
  const sendersOwn = /^github\.event\.(?:comment|review)\b/.test(path)
  const events = sendersOwn ? workflow.strangersOn(step) : workflow.outsideOn(step)
  return {
    rule: rules.scriptSplice,
    job,
    line,
    severity: events.length > 0 ? 'high' : 'medium',
    message: `${path} is pasted into a script in the agent's job, so its author can run commands there.`,
    parts: [path],
  }
}

function promptSplice(workflow: Exposed, agent: AgentStep, { path, line }: TextUse): Hazard {
  const open = workflow.strangersOn(agent.step).length > 0 && !refusesStrangers(agent) && !doubtAbout(workflow, agent)
  return {
    rule: rules.promptSplice,
    job: agent.job,
    line,
    severity: open ? 'high' : 'medium',
    message: `${path} is pasted into the prompt of ${agent.name}, where it reads as your own instructions.`,
    parts: [path],
  }
}

function movingCheckout(workflow: Exposed, job: Job, step: Step, scopes: Scopes): Hazard[] {
  const moving = movingRefOf(step, scopes)
  const events = workflow.outsideOn(step).filter((event) => PRIVILEGED.includes(event))
  const called = ['workflow_dispatch', 'workflow_call'].some((event) => workflow.triggers.has(event))
  if (!moving || (events.length === 0 && !called)) return []
  return [
    {
      rule: rules.movingRef,
      job,
      line: moving.line,
      severity: events.length > 0 ? 'high' : 'medium',
      message: `Job "${job.name}" holds secrets and checks a pull request out by a ref that its author can still move.`,
      evidence: moving.text,
      parts: ['checkout', ...events],
    },
  ]
}

function movingRefOf(step: Step, scopes: Scopes): Text | undefined {
  const namesBranch = (text: string) => splicesOf(text).some(({ source }) => branchNameOf(source, scopes))
  if (isCheckout(step)) {
    const text = inputOf(step, 'ref')
    return PULL_REF.test(text) || namesBranch(text) ? { text, line: lineOf(step, 'with', 'ref') } : undefined
  }
  const lines = step.run?.text.split('\n').map((text) => text.trim()) ?? []
  const at = lines.findIndex(
    (text) =>
      !text.startsWith('#') &&
      (PULL_COMMAND.test(text) || (/\bgit (?:checkout|switch) /.test(text) && namesBranch(text))),
  )
  return at === -1 ? undefined : { text: lines[at]!, line: step.run!.line + at }
}
