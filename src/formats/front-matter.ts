import { addEntry, emptyMap, entriesOf, FormatError, FormatLimitError, type MapNode, type Node } from './node.ts'
import { parseYaml } from './yaml.ts'

const OPENING = /^\s*---[ \t]*(?:ya?ml[ \t]*)?[\r\n]/
const FIELD_START = /\n(?=[^\s#\-\]}])/
const PLAIN_KEY = /^(\w[\w -]*):(?:[ \t](.*))?(\n)?/
/** An alias or a map, whose meaning is not in its text. */
const STRUCTURED = /^\s*\*\w|(?<!\$)\{/
const MAX_FIELDS = 1000
const MAX_LENGTH = 256 * 1024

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
  const source = text.slice(opening.length, end ?? 0).replace(/\r\n?/g, '\n')
  // A key can also be spelt with an escape, or through an alias.
  const mayName = new RegExp(String.raw`(?:${keys.join('|')})["']?\s*[:#]|\\[xuU\n]|(?<![^\s[{,])&[^\s&]`, 'm')
  if (!mayName.test(source)) return fields

  if (source.length > MAX_LENGTH) throw new FormatLimitError('its front matter is longer than 256 KiB', 1)

  const firstLine = opening.split('\n').length
  const whole = attempt(source, firstLine)
  for (const part of whole instanceof FormatError ? parseEach(source, firstLine, keys, mayName) : [whole]) {
    for (const [key, value] of entriesOf(part)) if (keys.includes(key)) addEntry(fields, key, value)
  }
  return fields
}

/** Parses each top-level field by itself. One line that is not YAML is plain text, as it is to the agents. */
function parseEach(source: string, firstLine: number, keys: readonly string[], mayName: RegExp): Node[] {
  const fields = source.split(FIELD_START)
  if (fields.length > MAX_FIELDS) throw new FormatLimitError('its front matter has too many fields', firstLine)
  let nextLine = firstLine
  return fields.flatMap((field) => {
    const line = nextLine
    nextLine += field.split('\n').length
    const [, name, value = '', continues] = PLAIN_KEY.exec(field.trimEnd()) ?? []
    const key = name?.trim()
    if (key === undefined ? !mayName.test(field) : !keys.includes(key)) return []

    const parsed = attempt(field, line)
    if (!(parsed instanceof FormatError)) return [parsed]
    if (key === undefined || continues || STRUCTURED.test(value)) throw parsed
    return [{ ...emptyMap(line), entries: new Map([[key, { kind: 'scalar', line, value: value.trim() }]]) }]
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
