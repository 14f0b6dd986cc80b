import { latchJobs, type LatchJob } from '../checks/workflow/index.ts'
import type { Tree } from '../core/tree.ts'
import { Reader } from '../surface/reader.ts'

/** Every job that runs agent-latch in a tree's workflows. */
export async function latchJobsIn(tree: Tree): Promise<(LatchJob & { path: string })[]> {
  const paths = [...tree.entries.keys()].filter((path) => /^\.github\/workflows\/[^/]+\.ya?ml$/.test(path))
  const reader = new Reader()
  const jobs = paths.map(async (path) =>
    latchJobs((await reader.textAt(tree, path)) ?? '').map((job) => ({ ...job, path })),
  )
  return (await Promise.all(jobs)).flat()
}
