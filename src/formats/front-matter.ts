import { addEntry, emptyMap, entriesOf, FormatError, FormatLimitError, type MapNode, type Node } from './node.ts'
import { parseYaml } from './yaml.ts'

const OPENING = /^\s*---[ \t]*(?:ya?ml[ \t]*)?[\r\n]/
const FIELD_START = /\n(?=[^\s#\-\]}])/
const PLAIN_KEY = /^(\w[\w -]*):(?:[ \t](.*))?(?:\n|$)/
/** Text that YAML takes just as it is written. */
const PLAIN_TEXT = /^(?!(?:true|false|null)$)[a-z](?:[\w ,()*./@-]|:\S)*$/i
/** An alias or a map, whose meaning is not in its text. */
const STRUCTURED = /^\*\w|(?<!\$)\{/
const MAX_FIELDS = 1000
const MAX_LENGTH = 256 * 1024

/** A line that starts at the margin, with the lines under it. */
interface Field {
  text: string
  line: number
  /** Absent unless it is written plainly. */
  key?: string
  /** What follows the key on its line. */
  value: string
  isOneLine: boolean
}

/**
 * The fields named in `keys` from a Markdown file's front matter. Agents forgive front matter that is not YAML
 * (`globs: *.ts`), so a fault throws `FormatError` only where it could hide one of those fields.
 */
export function parseFrontMatter(text: string, keys: readonly string[]): MapNode {
  const found = emptyMap(1)
  const opening = OPENING.exec(text)?.[0]
  if (opening === undefined) return found

  // Some loaders end the block at three dashes in the middle of a line.
  const end = [text.indexOf('\n---', opening.length - 1), text.indexOf('---', opening.length)].find((at) => at !== -1)
  const source = text.slice(opening.length, end ?? 0).replace(/\r\n?/g, '\n')
  // A key can also be spelt with an escape, or through an alias.
  const mayName = new RegExp(String.raw`(?:${keys.join('|')})["']?\s*[:#]|\\[xuU\n]|(?<![^\s[{,])&[^\s&]`)
  if (!mayName.test(source)) return found

  const firstLine = opening.split('\n').length
  const fields = fieldsOf(source, firstLine)
  const wanted = fields.filter(({ key, text }) => (key === undefined ? mayName.test(text) : keys.includes(key)))
  // With plain keys and no aliases each field stands alone, and the others need no parsing.
  const standAlone = fields.every(({ key }) => key !== undefined) && !/&[^\s&]/.test(source)
  const whole = standAlone ? undefined : attempt(source, firstLine)
  for (const part of whole && !(whole instanceof FormatError) ? [whole] : wanted.map(parseField)) {
    for (const [key, value] of entriesOf(part)) if (keys.includes(key)) addEntry(found, key, value)
  }
  return found
}

function fieldsOf(source: string, firstLine: number): Field[] {
  const texts = source.split(FIELD_START, MAX_FIELDS + 1)
  if (source.length > MAX_LENGTH || texts.length > MAX_FIELDS)
    throw new FormatLimitError('its front matter is too long', 1)
  let nextLine = firstLine
  return texts.map((text) => {
    const line = nextLine
    nextLine += text.split('\n').length
    const [, key, value = ''] = PLAIN_KEY.exec(text) ?? []
    return { text, line, key: key?.trim(), value: value.trim(), isOneLine: !text.trimEnd().includes('\n') }
  })
}

/** A one-line field that is not valid YAML is read as plain text, as the agents read it. */
function parseField({ text, line, key, value, isOneLine }: Field): Node {
  const isText = key !== undefined && isOneLine
  const asText = (): Node => ({ ...emptyMap(line), entries: new Map([[key!, { kind: 'scalar', line, value }]]) })
  if (isText && PLAIN_TEXT.test(value)) return asText()
  const list = key === undefined || value !== '' ? undefined : plainList(text, line)
  if (list) return { ...emptyMap(line), entries: new Map([[key!, list]]) }

  const parsed = attempt(text, line)
  if (!(parsed instanceof FormatError)) return parsed
  if (!isText || STRUCTURED.test(value)) throw parsed
  return asText()
}

/** The usual list of tools, one on each line, which is not worth loading the parser for. */
function plainList(field: string, line: number): Node | undefined {
  const lines = field.trimEnd().split('\n').slice(1)
  const dash = /^ *- /.exec(lines[0] ?? '')?.[0]
  if (!dash || !lines.every((each) => each.startsWith(dash) && PLAIN_TEXT.test(each.slice(dash.length).trimEnd())))
    return undefined
  const items = lines.map((each, at): Node => ({
    kind: 'scalar',
    line: line + at + 1,
    value: each.slice(dash.length).trimEnd(),
  }))
  return { kind: 'list', line, items }
}

function attempt(source: string, firstLine: number): Node | FormatError {
  try {
    return parseYaml(source, firstLine)
  } catch (error) {
    if (error instanceof FormatError && !(error instanceof FormatLimitError)) return error
    throw error
  }
}
