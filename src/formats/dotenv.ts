import { locator } from '../core/text.ts'
import { emptyMap, type MapNode } from './node.ts'

const ASSIGNMENT = /^[^\S\n\r\u2028\u2029]*(?:export\s+)?'?([\w.-]+)'?(?:\s*=|:\s)[ \t]*/gm
const VALUE = /"(.*?)(?<!\\)"|'([^']*)'|`([^`]*)`|(.*)/y

/**
 * Each variable with the list of values assigned to it. Loaders disagree on which assignment wins and on where a
 * quoted value ends, so every line that one of them could take for an assignment counts.
 */
export function parseDotenv(text: string): MapNode {
  const locate = locator(text)
  const variables = emptyMap(1)
  for (const match of text.matchAll(ASSIGNMENT)) {
    const name = match[1]!
    const { line } = locate(match.index)
    VALUE.lastIndex = match.index + match[0].length
    const [, double, single, backtick, bare = ''] = VALUE.exec(text)!
    const value = double ?? single ?? backtick ?? bare.split(/\s#/, 1)[0]!.trim()
    const known = variables.entries.get(name)
    if (known?.kind === 'list') known.items.push({ kind: 'scalar', line, value })
    else variables.entries.set(name, { kind: 'list', line, items: [{ kind: 'scalar', line, value }] })
  }
  return variables
}
