import {
  forEachChild,
  parse,
  type Assignment,
  type ParsedScript,
  type SyntaxNode,
  type Word,
  type WordPart,
} from 'unbash'
import { LatchError } from '../core/errors.ts'
import { derivedFrom, isKnown, UNKNOWN } from './marks.ts'
import { applyOperation } from './parameters.ts'
import { braceAlternatives, escapePattern } from './patterns.ts'
import type { State, System } from './system.ts'

const MAX_BRACE_WORDS = 5000
const BRACE_COST = 50
const MAX_VALUE_LENGTH = 4 * 1024 * 1024

/** `split` text came from an unquoted expansion; `break` stands between the items of `"$@"`. */
interface Piece {
  text: string
  kind: 'quoted' | 'glob' | 'split' | 'break'
}

/** Turns words into the strings that a command would be given. */
export class Expander {
  private braceWords = 0

  constructor(
    private readonly system: System,
    private readonly state: State,
    private readonly capture: (script: ParsedScript | undefined) => string,
  ) {}

  /** An argument: braces, tilde, variables, substitutions, splitting and globs. */
  fields(word: Word): string[] {
    const brace = word.parts?.find((part) => part.type === 'BraceExpansion')
    if (!brace) return this.split(this.pieces(word))

    const [before, after] = [word.text.slice(0, brace.pos - word.pos), word.text.slice(brace.end - word.pos)]
    return braceAlternatives(brace.text).flatMap((alternative) => {
      if (++this.braceWords > MAX_BRACE_WORDS) throw new LatchError('The command expands to too many words to check.')
      this.system.spend(word.text.length + BRACE_COST)
      const command = parse(`: ${before}${alternative}${after}`).commands[0]?.command
      if (command?.type !== 'Command') return [UNKNOWN]
      return command.args.flatMap((each) => (each.type === 'Word' ? this.fields(each) : [each.text]))
    })
  }

  /** A word that stays one string, such as the value of an assignment. */
  text(word: Word): string {
    return joined(this.pieces(word))
  }

  /** What a variable holds after an assignment. */
  assigned({ name, value, append, index }: Assignment): string[] {
    const before = append || index ? (this.variable(name) ?? []) : []
    if (index) this.effects(index)
    if (value.type === 'Word') return index ? [...before, this.text(value)] : [before.join('') + this.text(value)]
    const items = value.elements.flatMap((word) => this.fields(word))
    return [...before, ...items.map((item) => item.replace(/^\[\w+\]=/, ''))]
  }

  hereDocument(parts: readonly WordPart[]): string {
    return joined(parts.flatMap((part) => this.part(part, true)))
  }

  /** Follows the substitutions anywhere under a node whose value is of no interest. */
  effects(node: SyntaxNode): string {
    if ('script' in node) return derivedFrom(this.capture(node.script))
    let result = UNKNOWN
    forEachChild(node, (child) => (result = derivedFrom(result, this.effects(child))))
    return result
  }

  variable(name: string): string[] | undefined {
    const parameters = this.state.variables.get('@') ?? []
    if (name === '@' || name === '*') return parameters.slice(1)
    if (/^\d+$/.test(name)) return [parameters[Number(name)] ?? '']
    if (name === 'PWD') return [this.state.cwd]
    const value = this.state.variables.get(name) ?? (name === 'IFS' ? ' ' : this.system.variable(name))
    return typeof value === 'string' ? [value] : value
  }

  private pieces(word: Word): Piece[] {
    const pieces: Piece[] = word.parts?.flatMap((part) => this.part(part, false)) ?? [
      { text: word.value, kind: 'quoted' },
    ]
    const tilde = /^((?:\w+=)?)~([\w.+-]*)(?=\/|$)/.exec(word.text)
    if (tilde && pieces[0]) {
      const home = this.variable('HOME')?.[0] ?? UNKNOWN
      const named = { '': home, '+': this.state.cwd, '-': this.variable('OLDPWD')?.[0] ?? UNKNOWN, root: '/root' }
      const folder = new Map(Object.entries(named)).get(tilde[2]!) ?? `/home/${tilde[2]}`
      pieces[0].text = tilde[1] + folder + pieces[0].text.slice(tilde[0].length)
    }
    return pieces
  }

  private part(part: WordPart, quoted: boolean): Piece[] {
    const expanded = (values: string[]): Piece[] =>
      values.flatMap((text, index): Piece[] => {
        this.system.spend(text.length + 1)
        return [
          ...(index > 0 ? [{ text: ' ', kind: 'break' } as const] : []),
          { text, kind: quoted ? 'quoted' : 'split' },
        ]
      })
    switch (part.type) {
      case 'Literal':
      case 'SingleQuoted':
      case 'AnsiCQuoted':
        return [{ text: part.value, kind: 'quoted' }]
      case 'DoubleQuoted':
      case 'LocaleString':
        return part.parts.length > 0
          ? part.parts.flatMap((each) => this.part(each, true))
          : [{ text: '', kind: 'quoted' }]
      case 'Glob':
      case 'ExtendedGlob':
      case 'BraceExpansion':
        this.effects(part)
        return [{ text: part.text, kind: 'glob' }]
      case 'SimpleExpansion':
        return expanded(this.variable(part.text.slice(1)) ?? [UNKNOWN])
      case 'ParameterExpansion':
        return expanded(this.parameter(part))
      case 'CommandExpansion':
        return expanded([withoutFinalNewlines(this.capture(part.script))])
      case 'ProcessSubstitution':
        return [{ text: this.system.hold(this.capture(part.script)), kind: 'quoted' }]
      case 'ArithmeticExpansion':
        return expanded([this.effects(part)])
    }
  }

  private parameter({ parameter, prefix, index, operation }: WordPart & { type: 'ParameterExpansion' }): string[] {
    const position = index ? this.text(index) : '0'
    let values = this.variable(prefix === '!' ? (this.variable(parameter)?.[0] ?? UNKNOWN) : parameter)
    // Any index but a number may pick any item.
    if (/^-?\d+$/.test(position) && !/^[@*]$/.test(parameter)) {
      const value = values?.at(Number(position))
      values = value === undefined ? undefined : [value]
    }
    if (prefix === '#') return [UNKNOWN]
    if (!operation) return values ?? [UNKNOWN]
    // Removing or replacing a pattern tries it on every slice of the value.
    if (operation.type !== 'Default')
      for (const value of values ?? []) this.system.spend(Math.min(value.length, 300) ** 2)
    return (values?.length ? values : [undefined]).map((value) =>
      applyOperation(value, operation, (word) => this.text(word)),
    )
  }

  private split(pieces: Piece[]): string[] {
    if (pieces.every(({ kind }) => kind === 'quoted')) return pieces.length > 0 ? [joined(pieces)] : []

    const separators = this.variable('IFS')?.[0]?.replace(/[\\\]^-]/g, String.raw`\$&`)
    const separator = new RegExp(`[${separators}\\t\\n]`)
    const fields: Piece[][] = [[]]
    for (const piece of pieces) {
      if (piece.kind === 'break') fields.push([])
      else if (piece.kind !== 'split') fields.at(-1)!.push(piece)
      else {
        piece.text.split(separator).forEach((text, index) => {
          if (index > 0) fields.push([])
          if (text !== '') fields.at(-1)!.push({ text, kind: /[*?[]/.test(text) ? 'glob' : 'quoted' })
        })
      }
    }
    return fields.filter((field) => field.length > 0).flatMap((field) => this.glob(field))
  }

  private glob(field: Piece[]): string[] {
    const literal = joined(field)
    if (!isKnown(literal) || field.every(({ kind }) => kind === 'quoted')) return [literal]
    const pattern = field.map(({ text, kind }) => (kind === 'glob' ? text : escapePattern(text))).join('')
    const matches = this.system.glob(pattern, this.state.cwd)
    return matches.length > 0 ? matches : [literal]
  }
}

function joined(pieces: Piece[]): string {
  const text = pieces.map((piece) => piece.text).join('')
  if (text.length > MAX_VALUE_LENGTH) throw new LatchError('The command expands to too much text to check.')
  return text
}

function withoutFinalNewlines(text: string): string {
  let end = text.length
  while (text[end - 1] === '\n') end--
  return text.slice(0, end)
}
