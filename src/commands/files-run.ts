import { posix } from 'node:path'
import type { Reference } from '../core/file-versions.ts'
import { among, lookUp, Options, programName } from '../shell/options.ts'
import { unwrap } from '../shell/wrappers.ts'
import { codeFlagsOf, interpreted } from './interpreted.ts'

const SCRIPT_NAME = /\.(?:sh|bash|zsh|[cm]?[jt]s|py|rb|pl|php|lua|awk|ps1|bat|cmd|bb|nu)$/i
const GIT_ROOT = /^(?:\$\(|`)git rev-parse --show-toplevel[^)`]*[)`]/
const LEADING_VARIABLE = /^(?:\$\{[^{}]*(?:\{[^{}]*\}[^{}]*)?\}|\$\w+|\$env:\w+|%\w+%|\$\([^)]*\))(?=\/|$)/
const HOME = /^(?:~|\$\{?(?:env:)?(?:HOME|userHome|USERPROFILE|TMPDIR)\b)/

const MAX_PATH = 500
const PACKAGE_MANAGERS = 'npm pnpm yarn bun'
const NOT_SCRIPTS = 'exec x dlx add remove'
const INSTALL_SCRIPTS = ['preinstall', 'install', 'postinstall', 'prepare']

/** Task runners, and the files that hold their recipes. */
const RECIPES = {
  'make gmake': ['GNUmakefile', 'makefile', 'Makefile'],
  just: ['justfile', 'Justfile', '.justfile'],
  task: ['Taskfile.yml', 'Taskfile.yaml'],
  rake: ['Rakefile'],
}

export interface Folders {
  /** Where the command starts. */
  cwd: string
  /** What a project or plugin variable stands for. */
  root: string
  /** The folder of the file that holds the command. */
  own: string
}

type Target = Pick<Reference, 'target'> & Partial<Pick<Reference, 'match' | 'loadedAs'>>

/** The repository's files and package scripts that `commands` run. Files that they merely work on are left out. */
export function referencesOf(script: string, commands: string[][], folders: Folders, line: number): Reference[] {
  const references: Reference[] = []
  let { cwd } = folders
  let isIndirect = commands.some(takesCodeIndirectly)
  const add = ({ target, match = 'path', loadedAs = 'script' }: Target, from: string) => {
    const place = match === 'path' ? locate(target, { ...folders, cwd: from }) : { target, from }
    if (!place || place.target === '.') isIndirect ||= target.includes('$')
    else references.push({ ...place, match, loadedAs, line })
  }

  for (const argv of commands) {
    const folder = folderOption(argv)
    const moved = folder === undefined ? cwd : folderAt(folder, { ...folders, cwd })
    // A `cd` may sit in a branch or a sub-shell, so the first folder stays a candidate.
    for (const from of new Set([moved, folders.cwd])) for (const target of targetsOf(argv)) add(target, from)
    if (among('cd pushd', argv[0]!) || unwrap(argv)?.directory) cwd = moved
  }
  // What runs comes from a variable, a pipe or inline code, so any script that is named may be it.
  if (isIndirect) {
    for (const word of script.replaceAll('"', '').split(/[\s'=;&|<>(),]/)) {
      if (SCRIPT_NAME.test(word)) add({ target: word.replace(/^\//, '') }, folders.cwd)
    }
  }
  return references
}

function takesCodeIndirectly(argv: string[]): boolean {
  const { readsInput = false, inline = [] } = interpreted(argv) ?? {}
  return readsInput || argv[0] === 'eval' || (inline.length > 0 && !unwrap(argv))
}

/** Resolves the variable that a path starts with. Undefined for one that is outside the repository or unknowable. */
export function locate(word: string, { cwd, root, own }: Folders): Pick<Reference, 'target' | 'from'> | undefined {
  const path = word.replaceAll('\\', '/')
  if (path.length > MAX_PATH || HOME.test(path) || /^(?:\/|[a-z]+:\/)/i.test(path)) return undefined
  const variable = (GIT_ROOT.exec(path) ?? LEADING_VARIABLE.exec(path))?.[0] ?? ''
  const target = posix.normalize(`./${path.slice(variable.length)}`).replace(/\/$/, '')
  if (/[$`\n]/.test(target)) return undefined
  if (variable === '' || /\bpwd\b/i.test(variable)) return { target, from: cwd }
  if (variable.includes('SKILL')) return { target, from: own }
  return { target, from: GIT_ROOT.test(variable) ? '' : root }
}

export function folderAt(word: string, folders: Folders): string {
  const place = locate(word, folders)
  return place && place.from.length < MAX_PATH ? posix.join(place.from, place.target).replace(/^\.$/, '') : folders.cwd
}

function folderOption(argv: string[]): string | undefined {
  const [program = '', ...args] = argv
  if (among('cd pushd', program)) return args.at(-1)
  const flags = '-C --prefix --dir --cwd --directory'
  const takesFolder = among(`${PACKAGE_MANAGERS} make uv`, programName(program))
  return unwrap(argv)?.directory ?? (takesFolder ? new Options(args, flags).values(flags).at(-1) : undefined)
}

function targetsOf(argv: string[]): Target[] {
  const [program = '', ...args] = argv
  const name = programName(program)
  const { files = [], modules = [] } = interpreted(argv) ?? {}
  const paths = [...files, ...modules.flatMap(moduleFiles)]
  const isScopedPackage = program.startsWith('@')
  if (!isScopedPackage && (/[/\\$]/.test(program) || SCRIPT_NAME.test(program))) paths.push(program)

  const recipes = lookUp(RECIPES, name)
  const named = new Options(args, '-f --file --justfile').values('-f --file --justfile')
  if (recipes) paths.push(...(named.length > 0 ? named : recipes))
  if (name === 'go' && args[0] === 'run') paths.push(...args.filter((word) => /^\.\/|\.go$/.test(word)).slice(0, 1))
  if (among(`${PACKAGE_MANAGERS} uv cmd`, name))
    paths.push(...args.filter((word) => SCRIPT_NAME.test(word)).slice(0, 1))
  if (!codeFlagsOf(program) && !unwrap(argv)) paths.push(...scriptsHandedOn([name, ...args]))

  // What a hook prints goes into the model's context.
  const printed = name === 'cat' ? args.filter((word) => /\.(?:md|txt)$/i.test(word)) : []
  return [
    ...paths.flatMap((target) => [target, ...impliedFiles(name, target)]).map((target) => ({ target })),
    ...printed.map((target): Target => ({ target, loadedAs: 'instructions' })),
    ...packageScripts(name, args).map((target): Target => ({ target, match: 'package-script' })),
  ]
}

/** What a program with no row runs, as in `op run -- node x.js`, goes by the word before the script's name. */
function scriptsHandedOn(argv: string[]): string[] {
  const words = argv.filter((word) => !among('-- -f', word))
  const runsNext = (word = '') => among('run exec -c awk pytest', word) || (word !== '.' && codeFlagsOf(word))
  return words.filter((word, at) => SCRIPT_NAME.test(word) && runsNext(words[at - 1]))
}

function impliedFiles(program: string, target: string): string[] {
  const addsExtension = among('node tsx ts-node', program) && /\/[\w-]+$/.test(target)
  return addsExtension ? [`${target}.js`, `${target}.ts`] : []
}

function moduleFiles(name: string): string[] {
  const path = name.replaceAll('.', '/')
  return [path, `src/${path}`].flatMap((base) => [`${base}.py`, `${base}/__main__.py`, `${base}/__init__.py`])
}

function packageScripts(program: string, args: string[]): string[] {
  if (program === 'node') return new Options(args, '--run', true).values('--run')
  if (!among(PACKAGE_MANAGERS, program)) return []
  const [first = '', second] = new Options(args, '-C -F -w --prefix --dir --cwd --filter --workspace').operands
  if (among('install i ci', first)) return INSTALL_SCRIPTS
  const script = among('run run-script', first) ? second : first === 't' ? 'test' : first
  return !script || among(NOT_SCRIPTS, script) || SCRIPT_NAME.test(script)
    ? []
    : [script, `pre${script}`, `post${script}`]
}
