/** One command, with its words expanded. Any string may hold marks. */
export interface Call {
  argv: string[]
  /** The `NAME=value` words before it. */
  assignments: string[]
  /** The words of the wrappers that lead to it, such as `sudo`. */
  via: string[]
  /** It is started by a project's own runner, such as `uv run`, and so is part of that command. */
  byRunner: boolean
  cwd: string
  input: string
  /** Whether a pipe, a file or a substitution takes its output. If not, the output need not be worked out. */
  captured: boolean
  /** Follows a script or a command that this one starts, and returns its output. */
  runScript(script: string, parameters?: string[]): string
  runCommand(argv: string[]): string
  /** The same for a command for which this one is a runner, as `python -m` is for `pip`. */
  runAs(argv: string[]): string
}

/** Who sees a variable: one command, the shell itself, or all that the shell starts. */
export type VariableScope = 'command' | 'shell' | 'exported'

/** What a script acts on. The interpreter runs nothing: it tells this what the script would do. */
export interface System {
  /** A variable that the script did not set. */
  variable(name: string): string | undefined
  assign(name: string, value: string, scope: VariableScope): void
  glob(pattern: string, cwd: string): string[]
  /** Where `cd` leads, and whether it is sure to get there. */
  folder(path: string, cwd: string): { path: string; exists: boolean }
  read(path: string, cwd: string): string
  write(path: string, cwd: string, content: string, append: boolean): void
  /** A path from which `content` can be read, as `<(...)` gives. */
  hold(content: string): string
  /** Told of text that is about to be run as a script. */
  evaluate(script: string): void
  /** Told of a syntax error. Unless it throws, what could be parsed is followed. */
  malformed: (problem: string) => void
  /** Told of the work done, in about the number of characters handled. It throws to give up. */
  spend: (amount: number) => void
  /** Told of each command but the wrappers that grant nothing. */
  start(call: Call): void
  /** Works out what a program does, and returns its output. */
  run(call: Call): string
}

/** One way that the shell may stand at some point of a script. Never changed in place. */
export interface State {
  cwd: string
  /** A scalar is a list of one; `@` holds `$0`, `$1`... */
  variables: ReadonlyMap<string, string[]>
}

export function withVariable(state: State, name: string, values: string[]): State {
  return { ...state, variables: new Map(state.variables).set(name, values) }
}
