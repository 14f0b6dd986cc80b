import { checkContent } from '../checks/content/index.ts'
import type { Finding } from '../core/finding.ts'
import type { Surface } from '../surface/surface.ts'
import { MAX_AGENT_FILES } from './examined.ts'
import type { Sides } from './sides.ts'
import type { Comparison } from './touched.ts'

/** The Markdown files that an agent is told to read, with or without the change. */
export function mentionedOnAnySide({ tip, mergeBase, head, merged }: Sides<Surface>): Set<string> {
  return new Set([tip, mergeBase, head, merged].flatMap(({ mentioned }) => [...mentioned]))
}

/** Text that was planted earlier becomes an instruction when an agent is first told to read it. */
export async function checkNewlyMentioned({ reader, trees, surfaces }: Comparison): Promise<Finding[]> {
  const { tip, mergeBase, head } = surfaces
  const known = new Set([tip, mergeBase].flatMap(({ mentioned, files }) => [...mentioned, ...files.keys()]))
  const knownTexts = new Set([...known].map((path) => trees.mergeBase.entries.get(path)?.id))
  const paths = [...head.mentioned].filter(
    (path) => !known.has(path) && !head.files.has(path) && !knownTexts.has(trees.head.entries.get(path)?.id),
  )
  const check = async (path: string) =>
    checkContent({ path, after: await reader.textAt(trees.head, path) }, 'instructions')
  return (await Promise.all(paths.slice(0, MAX_AGENT_FILES).map(check))).flat()
}
