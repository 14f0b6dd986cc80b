// Most calls are everyday commands made of literal words. Loading the shell parser would double their cost, so they
// are read here, with every word taken for a file that is read. This can only pass a call: if the rules object to that
// reading, or if anything is out of the ordinary, the full analysis decides.
import { among } from '../shell/options.ts'
import type { Action, Target } from './action.ts'
import { isInside, statOf } from './paths/places.ts'
import { realPath } from './paths/real-path.ts'
import type { ToolCall } from './payload.ts'

const SHELL_TOOLS = 'Bash bash Shell run_shell_command'
const READ_TOOLS = 'Read read_file view'
const TOKEN =
  /[ \t]*(?:(&&|\|\||[|;\n])|2>&1(?![^\s|;&])|(?:2?>>? ?([\w./-]+)|([\w./@%+,:=-][\w./@%+,:=~^-]*)|'([^']*)'|"([^"$`\\]*)")(?![^\s|;&]))/y
const LOG_FILE = /\.(?:log|txt|out)$/
const HARMLESS_PREFIX = /^(?:CI|NODE_ENV|NO_COLOR|FORCE_COLOR|DEBUG|RUST_LOG|RUST_BACKTRACE|CGO_ENABLED)=\w*$/

/** These print what they are given or find. */
const READERS =
  /^(?:ls|cat|head|tail|wc|nl|grep|rg|pwd|echo|true|stat|which|sed -n \d+,\d+p|git (?:status|diff|log|show|branch|add|commit|blame|rev-parse|ls-files))(?: |$)/
/** These run the project's own code, whose effects the hook does not see in any case. */
const BUILDERS =
  /^(?:(?:npm|pnpm|yarn|bun) (?:run|test|build|lint|start|dev|typecheck)|cargo (?:test|build|check|clippy|fmt)|go (?:test|build|vet)|dotnet (?:test|build)|(?:python3? -m )?(?:pytest|ruff|mypy)|make|just|mvn|tsc|eslint|prettier|jest|vitest|sort)(?: |$)/
const ODD_FLAG =
  /^--?(?:out|log|report|dest|write|fix|in|pre|source)|^-.*(?:registry|proxy|config|=.*\W)|^-[a-z\d]*[^\w=-]|^-[a-z]*[fg]\w/i
const ODD_IN_BUILD =
  /^-[a-z]*[iow]|^[/~]|:\/\/|^[\w-]+=|agent-latch|\.js$|^(?:rm|mv|cp|tee|sed|(?:ba)?sh|curl|wget|rimraf|shx)$/i

/** What the call does, or more; undefined if it is not plain. */
export function plainActions({ tool, input }: ToolCall, cwd: string, workspace: string): Action[] | undefined {
  const { command, file_path: path, ...rest } = input
  if (Object.keys(rest).some((key) => /dir|cwd|path/i.test(key))) return undefined
  if (among(READ_TOOLS, tool) && typeof path === 'string' && !/^[~$]/.test(path)) return [reading(path, cwd)]
  if (!among(SHELL_TOOLS, tool) || typeof command !== 'string' || !/^[\t\n\x20-\x7E]{1,2000}$/.test(command))
    return undefined

  const actions: Action[] = []
  const script = `${command.trim()};`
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
      const found = commandActions(words, cwd)
      if (!found) return undefined
      actions.push(...found)
    }
    words = []
  }
  return actions
}

function commandActions(words: string[], cwd: string): Action[] | undefined {
  const start = words.findIndex((word) => !HARMLESS_PREFIX.test(word))
  const [assignments, argv] = [words.slice(0, start), words.slice(start)]
  const actions: Action[] = [{ kind: 'run', argv, via: [], assignments }]
  const [program, ...args] = argv
  if (program === 'tee' && args.length === 1 && /^[\w/]/.test(args[0]!) && LOG_FILE.test(args[0]!)) {
    return [...actions, { kind: 'write', ...locate(args[0]!, cwd) }]
  }
  const isInstalled = program === 'npx' && statOf(`${cwd}/node_modules/.bin/${args[0]}`) !== undefined

  // A space inside a word must not pass for the gap between two.
  const line = (isInstalled ? args : argv).map((word) => word.replaceAll(' ', '_')).join(' ')
  const isKnown = READERS.test(line) || (BUILDERS.test(line) && !args.some((word) => ODD_IN_BUILD.test(word)))
  if (!isKnown || args.some((word) => ODD_FLAG.test(word) || word.startsWith('/proc'))) return undefined
  if (program === 'sed' && args.slice(2).some((word) => word.startsWith('-'))) return undefined
  const names = args.flatMap((word) =>
    /[:=@*]/.test(word) ? [word, ...word.replaceAll('*', '').split(/[:=@]/)] : word,
  )
  return [...actions, ...names.map((name) => reading(name, cwd))]
}

function reading(path: string, cwd: string): Action {
  return { kind: 'read', ...locate(path, cwd), tree: true }
}

function locate(path: string, cwd: string): Target {
  const named = path.startsWith('/') ? path : `${cwd}/${path}`
  return { named, real: realPath(named) }
}
