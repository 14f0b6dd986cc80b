import { parseJson } from './json.ts'
import { FormatError, type Node } from './node.ts'

const TOKEN = /#.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\w+ *[(=]?|\S/g
const SAME_IN_JSON = /^(?:[[\],]|\d+ *)$/

/**
 * Parses Starlark that is only calls with literal, named arguments, as Codex's `.rules` files are, into a list of
 * `{ NAME: arguments }`. What a program would compute cannot be known without running it, so that throws `FormatError`.
 */
export function parseStarlarkCalls(text: string): Node {
  const json = text
    .split('\n')
    .map((source, index) => source.replace(TOKEN, (token) => toJson(token, index + 1)))
    .join('\n')
  try {
    return parseJson(`[${json}]`)
  } catch (error) {
    throw error instanceof FormatError ? notLiteral(error.line) : error
  }
}

function toJson(token: string, line: number): string {
  if (token.startsWith('#')) return ''
  if (SAME_IN_JSON.test(token)) return token
  if (token === ')') return '}},'
  if (/^["']./.test(token)) {
    const escapes: Record<string, string> = { "\\'": "'", '"': '\\"' }
    return `"${token.slice(1, -1).replace(/\\.|"/g, (escape) => escapes[escape] ?? escape)}"`
  }
  const [, name, mark] = /^(\w+) *([(=])$/.exec(token) ?? []
  if (!name) throw notLiteral(line)
  return mark === '(' ? `{"${name}":{` : `"${name}":`
}

function notLiteral(line: number): FormatError {
  return new FormatError('it holds something other than calls with literal, named arguments', line)
}
