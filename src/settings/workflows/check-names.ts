import type { FileVersions } from '../../core/file-versions.ts'
import { get, toPlain } from '../../formats/node.ts'
import { replaceSplices } from './expressions.ts'
import { failsOnRefusal } from './latch.ts'
import { choiceOf, type Job } from './model.ts'
import { readAgentWorkflow, readWorkflow, unlessBroken } from './read.ts'

export interface LatchJob {
  /** The check's name. A reusable workflow adds ` / ` and the name of its own job. */
  name: string
  mode: string
  /** Whether a refusal fails the job. One that only reports is no use as a required check. */
  blocks: boolean
  line: number
  triggers: string[]
}

export function latchJobs(text: string): LatchJob[] {
  const workflow = unlessBroken(readAgentWorkflow(text))
  if (!workflow) return []
  const triggers = [...workflow.triggers.keys()]
  return workflow.latches.map((latch) => {
    const { job, step, mode } = latch
    const blocks = failsOnRefusal(latch) || (mode === 'check' && choiceOf(step, 'fail-on') !== 'none')
    return { name: job.name, mode, blocks, line: job.node.line, triggers }
  })
}

/** Whether the workflow can report under a new check name. We assume so if it cannot be read. */
export function jobNamesChanged({ before, after }: FileVersions): boolean {
  if (after === undefined || after === before) return false
  const [old, current] = [before ?? '', after].map((text) => unlessBroken(readWorkflow(text)))
  const known = new Set(old?.jobs.map(checkName))
  return !current || current.jobs.some((job) => !known.has(checkName(job)))
}

function checkName(job: Job): string {
  // A name that is all expressions depends on the matrix, so the matrix is compared too.
  const computed = !/\w/.test(replaceSplices(job.name, () => ''))
  const matrix = computed ? get(job.node, 'strategy', 'matrix') : undefined
  return JSON.stringify([job.name, job.calls && job.steps[0]!.action, matrix && toPlain(matrix)])
}
