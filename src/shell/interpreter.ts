import { parse, type AndOr, type Assignment, type Command, type ParsedScript, type SyntaxNode } from 'unbash'
import { LatchError } from '../core/errors.ts'
import { either, runBuiltin, type Outcome } from './builtins.ts'
import { checkDepth, tooDeep } from './depth.ts'
import { Expander } from './expand.ts'
import { UNKNOWN } from './marks.ts'
import { among, programName } from './options.ts'
import { redirected, type Streams } from './redirects.ts'
import { distinct } from './states.ts'
import { withVariable, type Call, type Scope, type State, type System } from './system.ts'
import { unwrap, type Wrapped } from './wrappers.ts'
import { xargsCommands } from './xargs.ts'

type Origin = Pick<Call, 'assignments' | 'via'>
const DIRECT: Origin = { assignments: [], via: [] }

/** Follows every branch of a script without running any of it, and tells `system` what each would do. */
export class Interpreter {
  private readonly functions = new Map<string, SyntaxNode>()
  private depth = 0

  constructor(private readonly system: System) {}

  follow(script: string, cwd: string): void {
    this.script(script, { cwd, variables: new Map() }, { input: '', captured: false })
  }

  private script(text: string, state: State, streams: Streams): Outcome {
    this.system.evaluate(text)
    return this.node(parse(text), state, streams)
  }

  private nested(body: () => Outcome): Outcome {
    checkDepth(++this.depth)
    const outcome = body()
    this.depth--
    return outcome
  }

  private node(node: SyntaxNode, state: State, streams: Streams): Outcome {
    return this.nested(() => this.dispatch(node, state, streams))
  }

  private dispatch(node: SyntaxNode, state: State, streams: Streams): Outcome {
    switch (node.type) {
      case 'Script':
        if (node.errors?.[0]) throw new LatchError(`The shell command does not parse: ${node.errors[0].message}.`)
        return this.sequence(node.commands, [state], streams)
      case 'CompoundList':
        return this.sequence(node.commands, [state], streams)
      case 'Statement':
        return node.background ? this.subshell(node.command, state, streams) : this.node(node.command, state, streams)
      case 'BraceGroup':
        return this.node(node.body, state, streams)
      case 'Subshell':
      case 'Coproc':
        return this.subshell(node.body, state, streams)
      case 'AndOr':
        return this.andOr(node, state, streams)
      case 'Pipeline': {
        let last = either([state], streams.input)
        for (const [index, command] of node.commands.entries()) {
          const captured = streams.captured || index < node.commands.length - 1
          last = this.node(command, state, { input: last.output, captured })
        }
        // zsh runs the last command in the shell itself, and bash does not.
        return either(distinct([state], last.passed, last.failed), last.output)
      }
      case 'If':
      case 'Elif': {
        const test = this.node(node.clause, state, streams)
        const otherwise = node.type === 'If' ? [...node.elif, ...(node.else ? [node.else] : [])] : []
        const branches = otherwise.map((branch) => this.sequence([branch], test.failed, streams))
        return merge([this.sequence([node.then], test.passed, streams), ...branches, either(test.failed, test.output)])
      }
      case 'Case':
        for (const word of [node.word, ...node.items.flatMap(({ pattern }) => pattern)]) {
          this.expander(state, streams).effects(word)
        }
        return merge([either([state]), ...node.items.map(({ body }) => this.node(body, state, streams))])
      case 'For':
      case 'Select': {
        const expander = this.expander(state, streams)
        const items = node.wordlist?.flatMap((word) => expander.fields(word)) ?? expander.variable('@') ?? []
        return this.loop(items.length > 0 ? items : [UNKNOWN], state, (item, before) => {
          this.system.assign(node.name.value, item, 'shell')
          return this.node(node.body, withVariable(before, node.name.value, [item]), streams)
        })
      }
      case 'While':
        // Once for each line of input, which is what `while read` takes.
        return this.loop([...new Set(streams.input.trimEnd().split('\n'))], state, (input, before) =>
          this.sequence([node.clause, node.body], [before], { ...streams, input }),
        )
      case 'ArithmeticFor':
        for (const part of [node.initialize, node.test, node.update])
          if (part) this.expander(state, streams).effects(part)
        return merge([either([state]), this.node(node.body, state, streams)])
      case 'Function':
        // The shell may live on, and a later call may use the function.
        this.node(node.body, withVariable(state, '@', ['sh', UNKNOWN, UNKNOWN, UNKNOWN]), streams)
        this.functions.set(node.name.value, node.body)
        return either([state])
      case 'Redirected':
        return this.redirect(node, state, streams, (inner) => this.node(node.command, state, inner))
      case 'Command':
        return this.redirect(node, state, streams, (inner) => this.command(node, state, inner))
      default:
        this.expander(state, streams).effects(node)
        return either([state])
    }
  }

  private sequence(nodes: readonly SyntaxNode[], states: State[], streams: Streams): Outcome {
    let last = either(states)
    let output = ''
    for (const node of nodes) {
      last = merge(distinct(last.passed, last.failed).map((state) => this.node(node, state, streams)))
      if (streams.captured) output += last.output
    }
    return { ...last, output }
  }

  private subshell(node: SyntaxNode, state: State, streams: Streams): Outcome {
    return either([state], this.node(node, state, streams).output)
  }

  private andOr({ commands, operators }: AndOr, state: State, streams: Streams): Outcome {
    let sofar: Outcome = { passed: [state], failed: [], output: '' }
    for (const [index, command] of commands.entries()) {
      const onFailure = operators[index - 1] === '||'
      const next = this.sequence([command], onFailure ? sofar.failed : sofar.passed, streams)
      const skipped = onFailure ? { ...sofar, failed: [] } : { ...sofar, passed: [] }
      const leaves = onFailure && command.type === 'Command' && among('exit return', command.name?.value ?? '')
      sofar = leaves ? either(sofar.passed, sofar.output) : merge([skipped, next])
    }
    return sofar
  }

  private loop(items: string[], state: State, body: (item: string, state: State) => Outcome): Outcome {
    let states = [state]
    let output = ''
    for (const item of items) {
      const pass = merge(states.map((before) => body(item, before)))
      states = distinct(pass.passed, pass.failed)
      output += pass.output
    }
    return either(states, output)
  }

  private redirect(
    node: Pick<Command, 'redirects'>,
    state: State,
    streams: Streams,
    body: (inner: Streams) => Outcome,
  ) {
    if (node.redirects.length === 0) return body(streams)
    const feed = (script: ParsedScript | undefined, input: string) => this.capture(script, state, input)
    const scope = { system: this.system, expander: this.expander(state, streams), cwd: state.cwd, feed }
    return redirected(node.redirects, streams, scope, body)
  }

  private expander(state: State, { input }: Streams): Expander {
    return new Expander(this.system, state, (script) => this.capture(script, state, input))
  }

  private capture(script: ParsedScript | undefined, state: State, input: string): string {
    if (!script) throw tooDeep()
    return this.node(script, state, { input, captured: true }).output
  }

  private command(node: Command, state: State, streams: Streams): Outcome {
    const expander = this.expander(state, streams)
    let assigned = state
    const assign = ({ name, value, append, index }: Assignment, seenBy: Scope): string => {
      const scope = this.expander(assigned, streams)
      const before = append || index ? (scope.variable(name) ?? []) : []
      if (index) scope.effects(index)
      let values =
        value.type === 'Word'
          ? [scope.text(value)]
          : value.elements.flatMap((word) => scope.fields(word).map((item) => item.replace(/^\[\w+\]=/, '')))
      values = value.type === 'Word' && !index ? [before.join('') + values.join('')] : [...before, ...values]
      this.system.assign(name, values.join(' '), seenBy)
      assigned = withVariable(assigned, name, values)
      return value.type === 'Word' ? `${name}=${values.join(' ')}` : '--'
    }
    const assignments = node.prefix.flatMap((each) =>
      each.type === 'Assignment' ? [assign(each, node.name ? 'command' : 'shell')] : [],
    )
    // `$(<file)` is a command of nothing but a redirection.
    if (!node.name) return either([assigned], assignments.length > 0 ? '' : streams.input)

    const words = [node.name, ...node.args]
    const argv = words.flatMap((word) => (word.type === 'Word' ? expander.fields(word) : [assign(word, 'shell')]))
    const outcome = this.invoke(argv, assigned, streams, { assignments, via: [] })
    if (assignments.length === 0) return outcome
    const restore = (states: State[]) => states.map((after) => (after === assigned ? state : after))
    return { passed: restore(outcome.passed), failed: restore(outcome.failed), output: outcome.output }
  }

  private invoke(argv: string[], state: State, streams: Streams, origin: Origin): Outcome {
    return this.nested(() => {
      const [name = '', ...args] = argv
      const body = this.functions.get(name)
      if (body) return this.withParameters(['sh', ...args], state, (inner) => this.node(body, inner, streams))

      const call = this.callOf(argv, state, streams, origin)
      const wrapped = unwrap(argv)
      if (!wrapped?.plain) this.system.start(call)
      if (wrapped) return this.wrapper(call, wrapped, state)
      if (name === 'alias') for (const word of args) this.alias(word, call)
      return runBuiltin(call, state, this.system) ?? either([state], this.system.run(call))
    })
  }

  private withParameters(parameters: string[], state: State, body: (state: State) => Outcome): Outcome {
    const { passed, failed, output } = body(withVariable(state, '@', parameters))
    const outer = state.variables.get('@') ?? []
    const states = distinct(passed, failed).map((after) => withVariable(after, '@', outer))
    return either(states, output)
  }

  private alias(definition: string, call: Call): void {
    const [name = '', ...rest] = definition.split('=')
    const script = rest.join('=')
    call.runScript(script)
    if (script && script.split(' ')[0] !== name) this.functions.set(name, parse(`${script} "$@"`))
  }

  private callOf(argv: string[], state: State, streams: Streams, origin: Origin): Call {
    return {
      ...origin,
      ...streams,
      argv,
      cwd: state.cwd,
      runScript: (text, parameters = []) => {
        // A script that came in on standard input has used it up.
        const input = text === streams.input ? '' : streams.input
        return this.script(text, withVariable(state, '@', parameters), { ...streams, input }).output
      },
      runCommand: (inner) => this.invoke(inner, state, streams, DIRECT).output,
      runAs: (inner) => this.system.run(this.callOf(inner, state, streams, origin)),
    }
  }

  private wrapper(call: Call, wrapped: Wrapped, state: State): Outcome {
    const name = programName(call.argv[0]!)
    let inner = wrapped.directory ? { ...state, cwd: this.system.folder(wrapped.directory, state.cwd).path } : state
    for (const word of wrapped.assignments) {
      const [variable = '', ...value] = word.split('=')
      this.system.assign(variable, value.join('='), wrapped.scripts.length > 0 ? 'exported' : 'command')
      inner = withVariable(inner, variable, [value.join('=')])
    }
    if (wrapped.scripts.length > 0)
      for (const word of call.assignments) this.system.assign(word.split('=')[0]!, '', 'exported')
    if (wrapped.parameters.length > 0) inner = withVariable(inner, '@', wrapped.parameters)

    const own = call.argv.slice(0, call.argv.length - wrapped.command.length)
    const origin = { assignments: [...call.assignments, ...wrapped.assignments], via: [...call.via, ...own] }
    const readsArguments = among('xargs parallel', name)
    const commands = readsArguments ? xargsCommands(call, wrapped.command, this.system) : [wrapped.command]
    const streams = { captured: call.captured, input: readsArguments ? '' : call.input }
    const outcome = merge([
      ...wrapped.scripts.map((script) => this.script(script, inner, streams)),
      ...commands.filter((argv) => argv.length > 0).map((argv) => this.invoke(argv, inner, streams, origin)),
    ])
    return among('eval builtin command', name) ? outcome : either([state], outcome.output)
  }
}

function merge(outcomes: Outcome[]): Outcome {
  if (outcomes.length === 1) return outcomes[0]!
  return {
    passed: distinct(outcomes.flatMap(({ passed }) => passed)),
    failed: distinct(outcomes.flatMap(({ failed }) => failed)),
    output: outcomes.map(({ output }) => output).join(''),
  }
}
