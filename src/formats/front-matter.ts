import { addEntry, emptyMap, entriesOf, FormatError, FormatLimitError, type MapNode, type Node } from './node.ts'
import { parseYaml } from './yaml.ts'

const OPENING = /^\s*---[ \t]*(?:ya?ml[ \t]*)?\n/
const FIELD_START = /\n(?=[^\s#\-\]}])/
const ONE_LINE_FIELD = /^([\w-]+):(?![ \t]*\*\w)(.*)$/

/**
 * The fields named in `keys` from a Markdown file's front matter. Agents forgive front matter that is not YAML
 * (`globs: *.ts`), so a fault throws `FormatError` only where it could hide one of those fields.
 */
export function parseFrontMatter(text: string, keys: readonly string[]): MapNode {
  const fields = emptyMap(1)
  const opening = OPENING.exec(text)?.[0]
  if (opening === undefined) return fields

  // Some loaders end the block at three dashes in the middle of a line.
  const end = [text.indexOf('\n---', opening.length - 1), text.indexOf('---', opening.length)].find((at) => at !== -1)
  const source = text.slice(opening.length, end ?? 0)
  if (end === undefined || !mayName(source, keys)) return fields

  for (const part of parseLeniently(source, opening.split('\n').length, keys)) {
    for (const [key, value] of entriesOf(part)) if (keys.includes(key)) addEntry(fields, key, value)
  }
  return fields
}

/** An escape can spell any key. */
function mayName(source: string, keys: readonly string[]): boolean {
  return /\\[xuU\n]/.test(source) || keys.some((key) => source.includes(key))
}

function parseLeniently(source: string, firstLine: number, keys: readonly string[]): Node[] {
  const whole = attempt(source, firstLine)
  if (!(whole instanceof FormatError)) return [whole]

  const asKey = new RegExp(`(?:^[ \\t]*|[{,] *)["']?(?:${keys.join('|')})["']? *:|^[ \\t]*["?*&!]`, 'm')
  let nextLine = firstLine
  return source.split(FIELD_START).flatMap((field) => {
    const line = nextLine
    nextLine += field.split('\n').length
    if (!mayName(field, keys)) return []

    const parsed = attempt(field, line)
    if (!(parsed instanceof FormatError)) return [parsed]
    const [, key, value = ''] = ONE_LINE_FIELD.exec(field.trimEnd()) ?? []
    if (key) return [{ ...emptyMap(line), entries: new Map([[key, { kind: 'scalar', line, value: value.trim() }]]) }]
    if (asKey.test(field)) throw parsed
    return []
  })
}

function attempt(source: string, firstLine: number): Node | FormatError {
  try {
    return parseYaml(source, firstLine)
  } catch (error) {
    if (error instanceof FormatError && !(error instanceof FormatLimitError)) return error
    throw error
  }
}
