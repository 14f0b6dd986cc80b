import { among, lookUp, Options, programName } from './options.ts'

interface Wrapper {
  /** Flags that take a value, besides those below. */
  valued?: string
  /** Operands that come before the command. */
  skip?: number
  /** Flags whose value is the folder to run in. */
  chdir?: string
  /** Flags whose value is a shell script. */
  script?: string
  /** Flags whose value is a file that the wrapper itself writes. */
  output?: string
  /** So is the operand before the command. */
  writesOperand?: true
  /** The operands are joined and handed to a shell. */
  joins?: true
  /** Each operand is a shell script. */
  scripts?: true
  /** Flags with which nothing is run. */
  inert?: string
  /** It grants the command nothing, so a `run` list need not name it. */
  plain?: boolean
  /** It finds the command among a project's own tools. */
  runner?: boolean
}

export const SHELLS = 'sh bash zsh dash ksh mksh ash fish csh tcsh rbash yash'
/** Programs that fetch a package and run it. */
export const NPM_RUNNERS = 'npx bunx pnpx npm:exec npm:x pnpm:dlx yarn:dlx bun:x'
export const PYPI_RUNNERS = 'uvx pipx:run'
export const XARGS_VALUED = '-a -d -E -I -j -J -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-lines'

/** Programs that run another command. A key lists names; `uv:run` is a sub-command. */
const WRAPPERS: Record<string, Wrapper> = {
  env: { valued: '-u --unset -P -a --argv0', chdir: '-C --chdir', script: '-S --split-string', plain: true },
  command: { inert: '-v -V', plain: true },
  'builtin nohup noglob nocorrect': { plain: true },
  exec: { valued: '-a', plain: true },
  time: { valued: '-f --format', output: '-o --output' },
  nice: { valued: '-n --adjustment', plain: true },
  'timeout gtimeout': { valued: '-k -s --kill-after --signal', skip: 1, plain: true },
  stdbuf: { valued: '-i -o -e', plain: true },
  'sudo doas pkexec run0': { valued: '-u -g -h -p -C -r -t -T -U --user --group', chdir: '-D --chdir' },
  'su runuser sg': { valued: '-u -s -g', script: '-c --command' },
  script: { script: '-c --command', output: '-O -I -B -T --log-out --log-in --log-io', skip: 1, writesOperand: true },
  'setsid busybox toybox unbuffer chronic caffeinate fakeroot catchsegv torsocks proxychains proxychains4': {},
  valgrind: { output: '--log-file --xml-file' },
  'cross-env corepack firejail systemd-run unshare setpriv prlimit rlwrap winpty arch': {},
  'ionice strace ltrace xvfb-run': { valued: '-c -n -e -p -s -u -E', output: '-o --output --error-file' },
  'taskset chrt chroot faketime direnv:exec': { skip: 1 },
  'dotenv agent-latch:exec': { valued: '-e -f --env --config' },
  flock: { valued: '-w -E --timeout', script: '-c --command', skip: 1 },
  'xargs parallel': { valued: XARGS_VALUED },
  eval: { joins: true },
  watch: { valued: '-n --interval', joins: true },
  'concurrently hyperfine tmux:new tmux:new-session tmux:new-window tmux:send-keys tmux:run-shell': {
    valued: '-n -s -t -c -w -r --names --warmup --runs',
    output: '--export-markdown --export-json --export-csv',
    scripts: true,
  },
  'nix-shell': { script: '--run --command' },
  [`${NPM_RUNNERS} pnpm:exec yarn:exec`]: {
    valued: '-p --package -w --workspace --registry',
    script: '-c --call',
    runner: true,
  },
  [`${PYPI_RUNNERS} uv:run poetry:run pipenv:run pdm:run hatch:run rye:run pixi:run conda:run bundle:exec mise:exec`]: {
    valued: '-n -p -e --name --with --from --spec --python --project --package --extra --group --env-file',
    chdir: '--directory --cwd',
    runner: true,
  },
}

export interface Wrapped extends Pick<Wrapper, 'plain' | 'runner'> {
  /** Empty when the wrapper is given scripts instead. */
  command: string[]
  scripts: string[]
  /** `$0`, `$1`... of the scripts. */
  parameters: string[]
  /** `NAME=value` words. */
  assignments: string[]
  directory?: string
  /** The files that the wrapper itself writes. */
  outputs?: string[]
}

const SYSTEM_PROGRAM = /^(?:(?:\/usr(?:\/local)?)?\/bin\/)?[^/]+$/
const ASSIGNMENT = /^[a-z_][\w.:@/-]*=/i

/** A shell's own arguments. `+o name` turns an option off and is no operand. */
export function shellOptions(args: string[]): Options {
  const dashed = args.map((word) => word.replace(/^\+(?=[a-z]+$)/i, '-'))
  return new Options(dashed, '-o -O --rcfile --init-file', true)
}

/** What a wrapper such as `sudo`, `env` or `bash -c` runs; undefined for any other command. */
export function unwrap([program = '', ...args]: string[]): Wrapped | undefined {
  const wrapped = readCommand(programName(program), args)
  // `./env` may be anything.
  return wrapped && (SYSTEM_PROGRAM.test(program) ? wrapped : { ...wrapped, plain: false })
}

function readCommand(name: string, args: string[]): Wrapped | undefined {
  if (among(SHELLS, name)) {
    const options = shellOptions(args)
    const [script, ...parameters] = options.operands
    if (!options.has('-c --command') || script === undefined) return undefined
    return { command: [], scripts: [script], parameters, assignments: [], plain: true }
  }
  const subcommand = lookUp(WRAPPERS, `${name}:${args[0]}`)
  const wrapper = subcommand ?? lookUp(WRAPPERS, name)
  return wrapper && readWrapper(wrapper, subcommand ? args.slice(1) : args)
}

function readWrapper(wrapper: Wrapper, args: string[]): Wrapped | undefined {
  const valued = [wrapper.valued, wrapper.chdir, wrapper.script, wrapper.output].join(' ')
  const options = new Options(args, valued, true)
  if (options.has(wrapper.inert)) return undefined

  let command = options.operands.slice(options.operands[0] === '-' ? 1 : wrapper.skip)
  const named = command.findIndex((word) => !ASSIGNMENT.test(word))
  const assignments = command.splice(0, named === -1 ? command.length : named)
  let scripts = options.values(wrapper.script).map((script) => [script, ...command].join(' '))
  // As in `su name -c script` and `flock file -c script`, where the flag follows an operand.
  const late = options.operands.slice(0, 3).findIndex((word) => among(wrapper.script, word))
  if (late !== -1 && (wrapper.skip ?? wrapper.script === '-c --command')) scripts = options.operands.slice(late + 1)
  if (wrapper.joins) scripts = [options.operands.join(' ')]
  if (wrapper.scripts) scripts = options.operands
  if (scripts.length > 0) command = []
  else if (command.length === 0) return undefined

  const directory = options.values(wrapper.chdir).at(-1)
  const outputs = [...options.values(wrapper.output), ...options.operands.slice(0, wrapper.writesOperand ? 1 : 0)]
  const { plain, runner } = wrapper
  return { command, scripts, parameters: [], assignments, directory, outputs, plain, runner }
}
