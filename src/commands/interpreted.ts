import { among, lookUp, Options, programName } from '../shell/options.ts'
import { SHELLS } from '../shell/wrappers.ts'

/** `inline` lists the flags whose value is code, and `valued` the others that take one. */
export interface CodeFlags {
  inline?: string
  valued?: string
}

export const PRELOADS = '-r --require --import --loader --experimental-loader'
/** Interpreters of languages other than the shell's. */
export const INTERPRETERS: Record<string, CodeFlags> = {
  'python pypy py': { inline: '-c', valued: '-m -W -X' },
  'node nodejs bun tsx ts-node zx': {
    inline: '-e --eval -p --print -pe',
    valued: `${PRELOADS} --env-file --input-type --config`,
  },
  deno: { valued: '--config --env-file' },
  'ruby perl': { inline: '-e -E', valued: '-r -I -M' },
  php: { inline: '-r', valued: '-d -S -t' },
  'lua luajit rscript julia osascript elixir bb groovy swift': { inline: '-e' },
  nu: { inline: '-c' },
}
const OTHERS: Record<string, CodeFlags> = {
  [SHELLS]: { inline: '-c', valued: '-o' },
  'pwsh powershell': { inline: '-c -Command', valued: '-File -ExecutionPolicy' },
  'source . java iex invoke-expression': {},
}

export function codeFlagsOf(program: string): CodeFlags | undefined {
  const name = programName(program).split('@', 1)[0]!
  return lookUp(INTERPRETERS, name) ?? lookUp(OTHERS, name)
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
  const flags = codeFlagsOf(program)
  if (!flags) return undefined
  const isShell = among(SHELLS, programName(program))
  const own = among('run watch', args[0] ?? '') ? args.slice(1) : args
  const options = new Options(own, `${flags.inline} ${flags.valued}`, true)
  const [inline, modules] = [options.values(flags.inline), options.values('-m')]
  const preloads = options.values(`${PRELOADS} -File`).filter((file) => !inline.includes(file))

  const hasCode = inline.length + modules.length > 0 || options.has('-File --version --help -v -V')
  const [script = '-'] = options.operands
  const readsInput = !hasCode && (among('- /dev/stdin', script) || (isShell && options.has('-s')))
  return { files: hasCode || readsInput ? preloads : [...preloads, script], inline, modules, readsInput }
}
