import { latchJobs, type LatchJob } from '../checks/workflow/index.ts'
import { toText } from '../core/text.ts'
import type { Tree } from '../core/tree.ts'

/** Undefined for a file that is not there or cannot be read. */
export async function textAt(tree: Tree, path: string): Promise<string | undefined> {
  const entry = tree.entries.get(path)
  const bytes = entry?.kind === 'file' ? await tree.read(entry) : undefined
  return bytes instanceof Buffer ? toText(bytes) : undefined
}

/** Every job that runs agent-latch in a tree's workflows. */
export async function latchJobsIn(tree: Tree): Promise<(LatchJob & { path: string })[]> {
  const paths = [...tree.entries.keys()].filter((path) => /^\.github\/workflows\/[^/]+\.ya?ml$/.test(path))
  const jobs = paths.map(async (path) => latchJobs((await textAt(tree, path)) ?? '').map((job) => ({ ...job, path })))
  return (await Promise.all(jobs)).flat()
}
