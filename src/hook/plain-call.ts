// Most calls are everyday commands made of literal words. Loading the shell parser would add a third to their cost, so they
// are read here, with every word taken for a file that is read. This can only pass a call: if the rules object to that
// reading, or if anything is out of the ordinary, the full analysis decides.
import { among } from '../shell/options.ts'
import type { Action, Target } from './action.ts'
import { isInside, statOf } from './paths/places.ts'
import { realPath } from './paths/real-path.ts'
import type { ToolCall } from './payload.ts'
import { plainKind } from './plain-programs.ts'

const SHELL_TOOLS = 'Bash bash Shell run_shell_command'
const READ_TOOLS = 'Read read_file view'
const TOKEN =
  /[ \t]*(?:(&&|\|\||[|;\n])|2>&1(?![^\s|;&])|(?:2?>>? ?([\w./-]+)|([\w./@%+,:=-][\w./@%+,:=~^-]*)|'([^']*)'|"([^"$`\\]*)")(?![^\s|;&]))/y
const FINAL_COMMENT = / #[^\n'"]*$/
const LOG_FILE = /\.(?:log|txt|out)$/
const HARMLESS_PREFIX = /^(?:CI|NODE_ENV|NO_COLOR|FORCE_COLOR|DEBUG|RUST_LOG|RUST_BACKTRACE|CGO_ENABLED)=\w*$/

/** What the call does, or more; undefined if it is not plain. */
export function plainActions({ tool, input }: ToolCall, cwd: string, workspace: string): Action[] | undefined {
  const { command, file_path: path, ...rest } = input
  if (Object.keys(rest).some((key) => /dir|cwd|path/i.test(key))) return undefined
  if (among(READ_TOOLS, tool) && typeof path === 'string' && !/^[~$]/.test(path)) return [reading(path, cwd)]
  if (!among(SHELL_TOOLS, tool) || typeof command !== 'string' || !/^[\t\n\x20-\x7E]{1,2000}$/.test(command))
    return undefined

  const actions: Action[] = []
  const script = `${command.trim().replace(FINAL_COMMENT, '')};`
  let words: string[] = []
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < script.length;) {
    const [token, separator, target, ...forms] = TOKEN.exec(script) ?? []
    const word = forms.find((form) => form !== undefined)
    if (token === undefined || (target && target !== '/dev/null' && !LOG_FILE.test(target))) return undefined
    if (target && target !== '/dev/null') actions.push({ kind: 'write', ...locate(target, cwd) })
    if (word !== undefined) words.push(word)
    if (!separator) continue

    if (words[0] === 'cd' && words.length === 2 && separator === '&&' && actions.length === 0) {
      cwd = locate(words[1]!, cwd).real
      if (!/^[\w/]/.test(words[1]!) || !isInside(workspace, cwd) || !statOf(cwd)?.isDirectory()) return undefined
    } else {
      const found = commandActions(words, cwd, workspace)
      if (!found) return undefined
      actions.push(...found)
    }
    words = []
  }
  const written = actions.flatMap((action) => (action.kind === 'write' ? action.real : []))
  // What a command writes and then uses may be a script.
  return actions.some((action) => action.kind === 'read' && written.includes(action.real)) ? undefined : actions
}

function commandActions(words: string[], cwd: string, workspace: string): Action[] | undefined {
  const start = words.findIndex((word) => !HARMLESS_PREFIX.test(word))
  const [assignments, argv] = [words.slice(0, start), words.slice(start)]
  const actions: Action[] = [{ kind: 'run', argv, via: [], assignments }]
  const [program, ...args] = argv
  if (program === 'tee' && args.length === 1 && /^[\w/]/.test(args[0]!) && LOG_FILE.test(args[0]!)) {
    return [...actions, { kind: 'write', ...locate(args[0]!, cwd) }]
  }
  const isInstalled = program === 'npx' && statOf(`${cwd}/node_modules/.bin/${args[0]}`) !== undefined
  const kind = plainKind(isInstalled ? args : argv)
  if (!kind) return undefined

  const names = argv.flatMap((word) =>
    /[:=@*]/.test(word) ? [word, ...word.replaceAll('*', '').split(/[:=@]/)] : word,
  )
  const reads = names.map((name) => reading(name, cwd))
  // A script in the temp folder is looked into.
  return kind === 'reader' || reads.every(({ real }) => isInside(workspace, real)) ? [...actions, ...reads] : undefined
}

function reading(path: string, cwd: string): Action & Target {
  return { kind: 'read', ...locate(path, cwd), tree: true }
}

function locate(path: string, cwd: string): Target {
  const named = path.startsWith('/') ? path : `${cwd}/${path}`
  return { named, real: realPath(named) }
}
