import { derivedFrom, isSmuggled } from '../../shell/marks.ts'
import { Options } from '../../shell/options.ts'
import type { Call } from '../../shell/system.ts'
import type { Effects, WriteOptions } from '../effects.ts'

/** What a program does with one argument. */
export type Role = 'text' | 'read' | 'readTree' | 'write' | 'remove' | 'folder' | 'host' | 'script'

export interface Program {
  /** Flags that take a value, by what the value is. */
  flags?: Partial<Record<Role, string>>
  /** The role of each operand in turn; the last one repeats. The default is `text`. */
  operands?: Role[]
  /** The first operand ends the flags. */
  ordered?: true
  /** What changes when one of the key's flags is given. */
  when?: Record<string, Program>
  /** Its output. `input` is what it read, or some of those lines; the default is unknown text derived from that. */
  prints?: string
  /** It is never allowed; this completes "refused to". */
  forbidden?: string
  /** For what a row cannot say. Returns the output, if it knows it. */
  describe?: (use: Use) => string | void
}

export type Programs = Record<string, Program>

/** One use of a program, with what it may do bound to its folder. */
export class Use {
  readonly options: Options
  private readonly filesRead: string[] = []

  constructor(
    readonly name: string,
    readonly args: string[],
    readonly call: Call,
    readonly effects: Effects,
    program: Program,
  ) {
    this.options = new Options(args, Object.values(program.flags ?? {}).join(' '), program.ordered)
  }

  get operands(): string[] {
    return this.options.operands
  }

  /** The files that it has read so far, or else its standard input. */
  get input(): string {
    return this.filesRead.length > 0 ? this.filesRead.map((file) => this.contentAt(file)).join('') : this.call.input
  }

  /** Its standard input, and what the command itself put in the files read. Other files hold no marks. */
  get writtenInput(): string {
    return this.call.input + this.filesRead.map((file) => this.effects.disk.written(file) ?? '').join('')
  }

  /** Unknown text with the marks of all that it was given. */
  get origins(): string {
    return derivedFrom(this.writtenInput, this.args.join(''))
  }

  real(path: string): string {
    return this.effects.disk.locate(path, this.call.cwd).real
  }

  isFolder(path: string): boolean {
    return this.effects.disk.isFolder(this.real(path))
  }

  read(path: string, tree = false): void {
    this.filesRead.push(path === '-' ? '/dev/stdin' : this.effects.look(path, this.call.cwd, tree))
  }

  content(path: string): string {
    this.read(path)
    return this.contentAt(this.filesRead.at(-1)!)
  }

  write(path: string, options?: WriteOptions): void {
    if (path !== '-') this.effects.change(path, this.call.cwd, options)
  }

  /** Refuses code that nobody has seen, and says whether it did. */
  refuseSmuggled(code: string): boolean {
    if (isSmuggled(code)) this.effects.evaluate(code)
    return isSmuggled(code)
  }

  private contentAt(real: string): string {
    return /^\/dev\/(?:stdin|fd\/0)$/.test(real) ? this.call.input : this.effects.disk.content(real)
  }
}
