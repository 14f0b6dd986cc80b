import audit from '../../../examples/audit.yml'
import recheck from '../../../examples/recheck.yml'
import requiredCheck from '../../../examples/required-check.yml'
import reviewSignal from '../../../examples/review-signal.yml'
import { LatchError } from '../../core/errors.ts'
import { latchJobs } from '../../settings/workflows/check-names.ts'
import { planEdit, type Edit, type Plan } from './edit.ts'

export interface ActionOptions {
  /** `OWNER/REPO`, with or without `@REF`. */
  action?: string
  ref?: string
}

const CHECK_NAME = 'agent-latch'
const CHECK_PATH = '.github/workflows/agent-latch.yml'
const WORKFLOWS = {
  [CHECK_PATH]: requiredCheck,
  '.github/workflows/agent-latch-recheck.yml': recheck,
  '.github/workflows/agent-latch-review-signal.yml': reviewSignal,
  '.github/workflows/agent-latch-audit.yml': audit,
}

// GitHub lets nobody register a name that starts with an underscore, so until it is filled in the workflow only fails.
const UNSET_REPOSITORY = '_OWNER_/agent-latch'
const UNSET_REF = '_REF_'
const IN_EXAMPLE = /(?<=uses: )OWNER\/agent-latch([\w./-]*)@REF/g
const UNFILLED = /(?<=uses: )_OWNER_\/agent-latch([\w./-]*)@\S+/g
const IN_USE = /^[ \t-]*uses: *["']?([a-z\d][\w-]*\/agent-latch)(?:\/[\w./-]*)?@([\w./+-]+)/im
const ACTION = /^([a-z\d][\w-]*\/[\w.-]+)(?:@(.*))?$/i
const REF = /^\w[\w./+-]*$/

/** An existing workflow is the user's: all that changes in one is a placeholder left by an earlier run. */
export function planWorkflows(root: string, options: ActionOptions, existingWorkflows: string[]): Plan {
  const { repository, ref } = actionFrom(options, existingWorkflows)
  const uses = (_: string, path: string) => `${repository}${path}@${ref}`
  const edits = Object.entries(WORKFLOWS).map(([path, example]) =>
    planEdit(root, path, (text) => {
      if (text === undefined) return example.replace(IN_EXAMPLE, uses)
      return repository === UNSET_REPOSITORY ? text : text.replace(UNFILLED, uses)
    }),
  )
  const isStale = ({ before, after }: Edit) => before === after && /\buses:/.test(after) && !after.includes(`@${ref}`)
  const leftAlone = ({ path }: Edit) =>
    `${path} was left as it is, and does not use ${repository}@${ref}. Edit it, or delete it and run init again.`
  const todo = edits.some(({ after }) => after.search(UNFILLED) !== -1)
    ? ['The workflows fail until they name the action: run `agent-latch init --action OWNER/agent-latch@REF`.']
    : edits.filter((edit) => options.action && isStale(edit)).map(leftAlone)
  const isPathTaken = edits.some(({ path, before }) => path === CHECK_PATH && before !== undefined)
  if (isPathTaken && !existingWorkflows.flatMap(latchJobs).some(({ name }) => name === CHECK_NAME)) {
    todo.push(
      `No workflow provides the check "${CHECK_NAME}", so do not require it yet: ${CHECK_PATH} already exists, ` +
        'and has no job of that name that runs the action. Rename that file and run init again.',
    )
  }
  if (ref !== UNSET_REF && !/^[\da-f]{40}$/.test(ref) && edits.some(({ before, after }) => before !== after)) {
    todo.push(`"${ref}" can be moved. A full commit SHA in its place fixes which code runs.`)
  }
  return { edits, todo }
}

/** What the options leave out comes from a workflow that already uses the action. */
function actionFrom({ action, ref: givenRef }: ActionOptions, existingWorkflows: string[]) {
  const [, given, refInAction] = ACTION.exec(action?.trim() ?? '') ?? []
  if (action !== undefined && !given) throw new LatchError(`--action must be OWNER/REPO@REF, not "${action}".`)
  const named = givenRef?.trim() ?? refInAction
  if (refInAction !== undefined && named !== refInAction)
    throw new LatchError('--action and --ref name different refs.')
  if (named !== undefined && !REF.test(named)) {
    throw new LatchError(`The action's ref must be a commit SHA, a tag or a branch, not "${named}".`)
  }
  const [, used, usedRef] = existingWorkflows.map((text) => IN_USE.exec(text)).find(Boolean) ?? []
  const ref = named ?? (given === undefined || given === used ? usedRef : undefined)
  if (given && !ref) throw new LatchError(`Say which version to pin: --action ${given}@REF, best a full commit SHA.`)
  return { repository: given ?? used ?? UNSET_REPOSITORY, ref: ref ?? UNSET_REF }
}
