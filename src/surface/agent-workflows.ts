// "Runs an agent" is transitive: a workflow does if a local action, a called workflow or a script of its own does.
import { entriesWith } from '../core/entries.ts'
import { orIfTooDeep } from '../core/errors.ts'
import { isWorkflowPath } from '../core/file-kinds.ts'
import { isInstalled, type Entry, type Tree } from '../core/tree.ts'
import { latchJobs, type LatchJob } from '../settings/workflows/check-names.ts'
import type { Job } from '../settings/workflows/model.ts'
import { DISGUISE, isAgentWorkflow, readWorkflow, unlessBroken } from '../settings/workflows/read.ts'
import { targetsIn, workflowSupplies } from '../settings/workflows/references.ts'
import { NamedScripts } from './named-scripts.ts'
import { TextCache } from './text-cache.ts'
import { trace } from './trace-in-tree.ts'
import { TreeIndex } from './tree-index.ts'

const ACTION = /(?:^|\/)action\.ya?ml$/i
const MAX_JOBS = 1000
const MAX_NAMES = 200

/** A workflow or a local action. */
interface Unit {
  entry: Entry
  text: string
}

/** The paths of the workflows and local actions that run an agent or agent-latch, by themselves or through others. */
export async function agentWorkflows(tree: Tree, index: TreeIndex, reader: TextCache): Promise<Set<string>> {
  const units = await unitsOf(tree, index)
  const scripts = new NamedScripts(tree, index, reader)
  const runsAgent = async ({ entry, text }: Unit) => {
    if (orIfTooDeep(true, () => isAgentWorkflow(text))) return true
    if (!(await scripts.mayStartAgent(text))) return false
    const supplies = orIfTooDeep(undefined, () => workflowSupplies(entry.path, text))
    if (!supplies) return true
    const startsAgent = async (start: (typeof supplies.scripts)[number]) => {
      const { script, cwd, variables = {} } = start
      if (!(await scripts.mayStartAgent([script, cwd, ...Object.values(variables)].join('\n')))) return false
      const command = { ...start, checkouts: supplies.checkouts, use: () => false }
      const { agentStarts, isCutShort } = await trace(command, index, reader)
      return agentStarts.length > 0 || isCutShort === true
    }
    return (await Promise.all(supplies.scripts.map(startsAgent))).includes(true)
  }
  const direct = await Promise.all(units.map(runsAgent))
  const found = units.filter((_, at) => direct[at])
  const calls = await callsLeadingTo(found, units, tree, index)
  return new Set([...found.map(({ entry }) => entry.path), ...calls.map(({ caller }) => caller)])
}

/** Every job that runs agent-latch in a tree's workflows, by itself or through a local action or workflow. */
export async function latchJobsIn(tree: Tree, reader = new TextCache()): Promise<(LatchJob & { path: string })[]> {
  const index = new TreeIndex(tree, reader)
  const units = await unitsOf(tree, index)
  const own = units.flatMap(({ entry: { path }, text }) => latchJobs(text).map((job) => ({ ...job, path })))
  const holders = units.filter(({ entry }) => own.some(({ path }) => path === entry.path))
  const calls = await callsLeadingTo(holders, units, tree, index)
  const jobs = new Map(own.map((job) => [job, [job.path]]))
  for (const [inner, route] of jobs) {
    for (const { caller, callee, job, triggers } of calls) {
      const name = job.calls ? `${job.name} / ${inner.name}` : job.name
      const isNew = callee === inner.path && !route.includes(caller) && jobs.size < MAX_JOBS
      if (isNew) jobs.set({ ...inner, path: caller, name, line: job.node.line, triggers }, [...route, caller])
    }
  }
  return [...jobs.keys()].filter(({ path }) => isWorkflowPath(path))
}

const isUnit = (entry: Entry) => isWorkflowPath(entry.path) || (ACTION.test(entry.path) && !isInstalled(entry))
const unitFilesIn = entriesWith((entry) => entry.kind === 'file' && /\.ya?ml$/i.test(entry.path) && isUnit(entry))
const linksIn = entriesWith(({ kind }) => kind === 'symlink')

async function unitsOf(tree: Tree, index: TreeIndex): Promise<Unit[]> {
  return Promise.all(unitFilesIn(tree).map(async (entry) => ({ entry, text: (await index.read(entry)).text ?? '' })))
}

function isCallable({ entry, text }: Unit): boolean {
  return ACTION.test(entry.path) || unlessBroken(readWorkflow(text))?.triggers.has('workflow_call') !== false
}

interface Call {
  caller: string
  callee: string
  job: Job
  triggers: string[]
}

/** The calls that lead to these files, directly or not. A file is parsed only if it could name one that is found. */
async function callsLeadingTo(ends: Unit[], units: Unit[], tree: Tree, index: TreeIndex): Promise<Call[]> {
  const links = linksIn(tree).map(({ path }) => path)
  const found = new Set(ends.map(({ entry }) => entry.path))
  const unread = new Map(units.map((unit) => [unit, unit.text.toLowerCase()]))
  const calls: Call[] = []
  for (let level = ends.filter(isCallable), others = links; level.length > 0; others = []) {
    const names = [...new Set([...level.map(({ entry }) => entry.path), ...others].map(calledAs))]
    const isNamed = ([, text]: [Unit, string]) =>
      names.length > MAX_NAMES || DISGUISE.test(text) || names.some((name) => text.includes(name))
    const callers = [...unread].filter(isNamed).map(([unit]) => unit)
    for (const unit of callers) unread.delete(unit)
    for (const call of await callsIn(callers, index)) calls.push(call)
    const reached = new Set(calls.filter(({ callee }) => found.has(callee)).map(({ caller }) => caller))
    level = units.filter(({ entry }) => reached.has(entry.path) && !found.has(entry.path))
    for (const { entry } of level) found.add(entry.path)
    level = level.filter(isCallable)
  }
  return calls.filter(({ callee }) => found.has(callee))
}

/** The end of the path by which a step would use the file. */
function calledAs(path: string): string {
  return path
    .replace(ACTION, '')
    .split(/[^\w.-]/)
    .at(-1)!
    .toLowerCase()
}

async function callsIn(units: Unit[], index: TreeIndex): Promise<Call[]> {
  const calls = units.flatMap(({ entry: { path: caller }, text }) => {
    const workflow = text.includes('uses') || text.includes('\\') ? unlessBroken(readWorkflow(text)) : undefined
    const triggers = [...(workflow?.triggers.keys() ?? [])]
    return (workflow?.jobs ?? []).flatMap((job) =>
      // A repository may call its own files as `owner/name/path@ref`.
      job.steps
        .flatMap(({ action }) => targetsIn(job, { action: action.replace(/^[\w-]+\/[\w.-]+\//, './') }))
        .map(async (target) => {
          const { found } = await index.find('', target)
          return found.map(({ entry }) => ({ caller, callee: entry.path, job, triggers }))
        }),
    )
  })
  return (await Promise.all(calls)).flat()
}
