// Traces a command through the files of a tree.
import { importedBeside } from '../commands/trace/code.ts'
import { traceCommand, type Trace } from '../commands/trace/trace.ts'
import type { RepositoryFiles } from '../commands/trace/tracer.ts'
import { isGlob } from '../core/glob.ts'
import { UNKNOWN } from '../shell/marks.ts'
import { placesOf, type Command } from './commands.ts'
import type { Content, TextCache } from './text-cache.ts'
import type { TreeIndex } from './tree-index.ts'

/** A trace belongs to no one text, so all of them are cached under this. */
const ANY_FILE: Content = {}
/** How much of a trace's work counts as one step of the tree's allowance. */
const COST_PER_STEP = 120
/** The work after which an open command is not run again. The files that it last asked for count, but are not read. */
const ENOUGH_IF_OPEN = 1_000_000
const MAX_READ_AHEAD = 1000

/**
 * The tracer cannot wait for a read. It runs again with the files that it asked for, until it learns nothing new.
 * Each run is kept, for the other trees of a change and for other files that hold the same command.
 */
export async function trace(command: Command, index: TreeIndex, reader: TextCache): Promise<Trace> {
  const texts = new Map<string, string | undefined>()
  const matches = new Map<string, string[]>()
  const realPaths = new Map<string, string>()
  const find = (path: string) => index.find('', placesOf(path, command.checkouts).at(-1)!, isGlob(path))
  const readPath = async (path: string) => {
    const { found, through, astray } = await find(path)
    const file = found.find(({ entry }) => entry.kind === 'file')?.entry
    const { text, notText } = file ? await index.read(file) : {}
    const isThere = file ?? astray ?? through.find(({ kind }) => kind === 'submodule')
    texts.set(path, text !== undefined && !notText ? text : isThere && UNKNOWN)
    if (file && through.length > 0) realPaths.set(path, file.path)
    return isThere ? [path, file?.id, file?.path] : []
  }
  // Without reading ahead, each level of imports would take a run of its own.
  const readWithImports = async (paths: string[]): Promise<unknown[]> => {
    const answers = await Promise.all(paths.map(readPath))
    const imported = paths.flatMap((path) => importedBeside(realPaths.get(path) ?? path, texts.get(path) ?? ''))
    const next = [...new Set(imported)].filter((path) => !texts.has(path))
    const isWanted = next.length > 0 && texts.size + next.length <= MAX_READ_AHEAD
    return [...answers.flat(), ...(isWanted ? await readWithImports(next) : [])]
  }
  const match = async (glob: string) => {
    const found = (await find(glob)).found.map(({ seenAt }) => seenAt)
    matches.set(glob, found)
    return found.length > 0 ? [glob, found] : []
  }

  let spent = 0
  for (let key = JSON.stringify({ ...command, line: 0 }); ;) {
    if (index.exhausted) return { reached: [], agentStarts: [], cost: 0 }
    const { result, paths, globs } = reader.once(ANY_FILE, key, () => traceWith(command, { texts, matches, realPaths }))
    index.spend(result.cost / COST_PER_STEP)
    if (paths.length + globs.length === 0) return result
    spent += result.cost
    if (result.open && spent > ENOUGH_IF_OPEN) return { ...result, isCutShort: true }
    const news = (await Promise.all([readWithImports(paths), ...globs.map(match)])).flat()
    // The run took all that it asked for to be absent, and so it is.
    if (news.length === 0) return result
    key += JSON.stringify(news)
  }
}

interface Answers {
  texts: Map<string, string | undefined>
  realPaths: Map<string, string>
  matches: Map<string, string[]>
}

/** One run of the tracer, with the paths and globs that it asked for and that have no answer yet. */
function traceWith(command: Command, { texts, realPaths, matches }: Answers) {
  const [paths, globs] = [new Set<string>(), new Set<string>()]
  const files: RepositoryFiles = {
    text(path) {
      if (!texts.has(path)) paths.add(path)
      return texts.get(path)
    },
    realPath: (path) => realPaths.get(path) ?? path,
    matching(glob) {
      if (!matches.has(glob)) globs.add(glob)
      return matches.get(glob) ?? []
    },
  }
  return { result: traceCommand(command, files), paths: [...paths], globs: [...globs] }
}
