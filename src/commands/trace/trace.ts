// Finds the files of a repository that can affect a command, by following it with the hook's own interpreter.
import { isTooDeep, LatchError } from '../../core/errors.ts'
import { isPage } from '../../core/file-kinds.ts'
import { folderOf } from '../../core/paths.ts'
import { memoize } from '../../core/values.ts'
import { simpleCommands } from '../../shell/commands.ts'
import { Interpreter } from '../../shell/interpreter.ts'
import { UNKNOWN } from '../../shell/marks.ts'
import { singleQuoted } from '../../shell/options.ts'
import { languageOf } from './code.ts'
import { inRepository, onMachine, SCRIPT_NAME } from './places.ts'
import { TracingSystem } from './system.ts'
import { Tracer, type Reached, type RepositoryFiles, type Start } from './tracer.ts'

export interface Trace {
  reached: Reached[]
  /** Why files that are not listed can affect it too. Absent for a followed command. */
  open?: string
  /** The script in which each agent is started; undefined stands for the command itself. */
  agentStarts: (Reached | undefined)[]
  /** Some script was only searched for names, and so may start an agent unseen. */
  isCutShort?: boolean
  /** A script that is nested too deeply to be read at all. */
  tooDeep?: string
  /** The work done, in about the number of characters handled. */
  cost: number
}

/** Counted in work, not in time, so that a slow machine reaches the same verdict. */
const ALLOWANCE = 900_000
/** An open command is never known in full, so it is worth less work. */
const ALLOWANCE_IF_OPEN = 400_000

export function traceCommand(start: Start, files: RepositoryFiles): Trace {
  const tracer = new Tracer(start, files)
  let cost = 0
  let isCutShort = false
  let tooDeep: string | undefined
  const isSpent = () => cost > (tracer.isOpen ? ALLOWANCE_IF_OPEN : ALLOWANCE)
  const spend = (amount: number) => {
    cost += amount
    if (isSpent()) throw new LatchError('The shell command would take too long to follow.')
  }
  /** The innermost script is not followed to its end, so all that it names counts. */
  const skim = (stack: Reached[]) => {
    isCutShort = true
    tracer.suspect(stack)
    tracer.stack = stack
    for (const path of filesNamedIn(stack, tracer, isPage)) tracer.reach(path, 'instructions', { how: 'ordered' })
  }
  const system = new TracingSystem(tracer, spend)
  const follow = (script: string) => {
    try {
      // A hook is given its event on standard input.
      new Interpreter(system).follow(tracer.prepared(script), onMachine(start.cwd), UNKNOWN)
    } catch (error) {
      if (!isTooDeep(error)) throw error
      tracer.open('it is too intricate to follow')
      const { stack } = tracer
      if (!isReadable(tracer.textOfCurrent() ?? script)) tooDeep ??= stack.at(-1)?.path
      for (let depth = 0; depth <= stack.length; depth++) skim(stack.slice(0, depth))
    }
  }

  follow(start.script)
  // What these scripts run cannot be told, so any script that they name may be it.
  for (const within of tracer.suspects) {
    for (const path of filesNamedIn(within, tracer, (word) => SCRIPT_NAME.test(word))) {
      tracer.stack = within
      if (!isSpent()) {
        follow(singleQuoted(onMachine(path)))
        continue
      }
      for (const { file, text } of tracer.scriptsAt(onMachine(path), '/')) {
        if (text === undefined || languageOf(file.path) !== 'shell' || tracer.isSuspected(file)) continue
        cost += text.length
        skim([...within, file])
      }
    }
  }
  return { ...tracer.result(), isCutShort, tooDeep, cost }
}

/** The paths that the innermost script may mean by its words of one kind. */
function filesNamedIn(within: Reached[], tracer: Tracer, isWanted: (word: string) => boolean): string[] {
  const file = within.at(-1)
  const text = file ? (tracer.files.text(file.path) ?? '') : tracer.start.script
  const names = fileNamesIn(text).filter(isWanted)
  const folders = new Set([tracer.start.cwd, file ? folderOf(file.path) : tracer.start.plugin])
  return [...folders].flatMap((folder) => names.flatMap((name) => inRepository(name, onMachine(folder)) ?? []))
}

const fileNamesIn = memoize((text) => {
  const words = new Set(text.replaceAll('"', '').split(/[\s'=;&|<>(),]/))
  return [...words]
    .filter((word) => SCRIPT_NAME.test(word) || isPage(word))
    .map((word) => word.replace(/^(?:\$[^/]*)?\//, ''))
})

function isReadable(script: string): boolean {
  try {
    simpleCommands(script)
    return true
  } catch {
    return false
  }
}
