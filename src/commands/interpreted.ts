import { among, Options, programName } from '../shell/options.ts'
import { SHELLS } from '../shell/wrappers.ts'

const INTERPRETERS = `${SHELLS} source . node nodejs bun deno tsx ts-node zx python pypy py ruby perl php lua bb nu julia elixir swift groovy pwsh powershell osascript rscript java iex invoke-expression`
const NETWORK_CLIENTS = 'curl wget nc ncat netcat socat telnet scp iwr irm invoke-webrequest invoke-restmethod'
const INLINE_CODE = '-c -e -p --eval --print -Command'
const PRELOADS = '-r --require --import --loader --experimental-loader -File'

export function isNetworkClient([program = '']: string[]): boolean {
  return among(NETWORK_CLIENTS, programName(program))
}

export function isInterpreter(program: string): boolean {
  return among(INTERPRETERS, programName(program).split('@', 1)[0]!)
}

export interface Interpreted {
  /** The script, and the files loaded before it. */
  files: string[]
  /** Code given on the command line. */
  inline: string[]
  /** Python's `-m`. */
  modules: string[]
  readsInput: boolean
}

/** Where an interpreter gets its code; undefined for any other program. */
export function interpreted([program = '', ...args]: string[]): Interpreted | undefined {
  if (!isInterpreter(program)) return undefined
  const isShell = among(SHELLS, programName(program))
  const valued = isShell ? '-c -o' : `${INLINE_CODE} ${PRELOADS} -m -W -X --env-file --config -ExecutionPolicy`
  const options = new Options(among('run watch', args[0] ?? '') ? args.slice(1) : args, valued, true)
  const [inline, modules, preloads] = [options.values(INLINE_CODE), options.values('-m'), options.values(PRELOADS)]

  const hasCode = inline.length + modules.length > 0 || options.has('-File --version --help -v -V')
  const [script = '-'] = options.operands
  const readsInput = !hasCode && (among('- /dev/stdin', script) || (isShell && options.has('-s')))
  return { files: hasCode || readsInput ? preloads : [...preloads, script], inline, modules, readsInput }
}
