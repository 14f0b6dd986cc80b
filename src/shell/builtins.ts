import { derivedFrom, UNKNOWN } from './marks.ts'
import { lookUp, Options } from './options.ts'
import { printf } from './print.ts'
import { either, withVariable, type Call, type Outcome, type State, type System } from './system.ts'

type Builtin = (args: string[], state: State, call: Call, system: System) => Outcome | undefined

function changeFolder(target: string | undefined, state: State, system: System): Outcome {
  const { path, exists } = system.folder(target ?? UNKNOWN, state.cwd)
  const moved = { ...withVariable(state, 'OLDPWD', [state.cwd]), cwd: path }
  return { passed: [moved], failed: [exists ? moved : state], output: '' }
}

const previousFolder = (state: State) => state.variables.get('OLDPWD')?.[0]

/** The builtins that change the shell's own state. One that returns undefined is treated as any other program. */
const BUILTINS: Record<string, Builtin> = {
  'cd pushd chdir': (args, state, _call, system) => {
    const [target = state.variables.get('HOME')?.[0] ?? system.variable('HOME')] = new Options(args).operands
    return changeFolder(target === '-' ? previousFolder(state) : target, state, system)
  },
  popd: (_args, state, _call, system) => changeFolder(previousFolder(state), state, system),
  'export declare typeset local readonly': (args, state, { argv }, system) => {
    const options = new Options(args)
    if (options.operands.length === 0) return undefined
    const exported = argv[0] === 'export' || options.has('-x')
    for (const word of options.operands) {
      const [name = '', ...rest] = word.split('=')
      const assigned = rest.length > 0 ? rest.join('=') : state.variables.get(name)?.[0]
      if (assigned === undefined) continue
      system.assign(name, assigned, exported ? 'exported' : 'shell')
      state = withVariable(state, name, (options.has('-n') && state.variables.get(assigned)) || [assigned])
    }
    return either([state])
  },
  unset: (args, state) => either([args.reduce((next, name) => withVariable(next, name, ['']), state)]),
  set: (args, state) => {
    if (args.length === 0) return undefined
    const { operands } = new Options(args, '-o', true)
    return either([operands.length > 0 ? withVariable(state, '@', ['sh', ...operands]) : state])
  },
  shift: (_args, state) => either([withVariable(state, '@', state.variables.get('@')?.toSpliced(1, 1) ?? [])]),
  read: (args, state, { input }) => {
    const options = new Options(args, '-a -d -n -N -p -t -u')
    const names = options.operands.length > 0 ? options.operands : ['REPLY']
    const words = (input.split('\n', 1)[0] || UNKNOWN).trim().split(/\s+/)
    for (const name of options.values('-a')) state = withVariable(state, name, words)
    for (const [index, name] of names.entries()) {
      const value = words.slice(index, index === names.length - 1 ? undefined : index + 1).join(' ')
      state = withVariable(state, name, [value || derivedFrom(input)])
    }
    return either([state])
  },
  'mapfile readarray': (args, state, { input }) =>
    either([withVariable(state, args.at(-1) ?? 'MAPFILE', input.split('\n').filter(Boolean))]),
  printf: ([flag, name = '', ...args], state) =>
    flag === '-v' ? either([withVariable(state, name, [printf(args)])]) : undefined,
}

export function runBuiltin(call: Call, state: State, system: System): Outcome | undefined {
  const [name = '', ...args] = call.argv
  return lookUp(BUILTINS, name)?.(args, state, call, system)
}
