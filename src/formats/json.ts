import { printParseErrorCode, visit } from 'jsonc-parser'
import {
  addEntry,
  emptyMap,
  FormatError,
  limitDepth,
  repeatedKey,
  unusualLineBreak,
  type ListNode,
  type MapNode,
  type Node,
  type ScalarNode,
} from './node.ts'

const MAX_REPEATS = 100

/** Whether the later of two copies of the key at `keys` may replace the earlier. */
type RepeatTest = (keys: string[], copies: [Node, Node]) => boolean

/**
 * Parses JSON, with the comments and trailing commas of JSONC. Throws `FormatError`, also for a repeated key that is
 * inside a list or that `mayRepeat` does not accept.
 */
export function parseJson(text: string, mayRepeat?: RepeatTest): Node {
  const document: ListNode = { kind: 'list', line: 1, items: [] }
  const open: (MapNode | ListNode)[] = [document]
  const openKeys: string[] = []
  const repeats: Parameters<RepeatTest>[] = []
  let key = { name: '', line: 1 }

  const place = (node: Node) => {
    const parent = open.at(-1)!
    if (parent.kind === 'list') return void parent.items.push(node)
    const earlier = parent.entries.get(key.name)
    if (earlier && repeats.length < MAX_REPEATS && open.slice(1).every(({ kind }) => kind === 'map')) {
      const keys = [...openKeys.slice(1), key.name]
      repeats.push([keys, [earlier, node]])
      parent.entries.delete(key.name)
    }
    addEntry(parent, key.name, Object.assign(node, { line: key.line }))
  }
  const begin = (node: MapNode | ListNode) => {
    limitDepth(open.length, node.line)
    place(node)
    open.push(node)
    openKeys.push(key.name)
  }
  const end = () => {
    open.pop()
    openKeys.pop()
  }

  visit(
    text,
    {
      onObjectBegin: (_offset, _length, row) => begin(emptyMap(row + 1)),
      onArrayBegin: (_offset, _length, row) => begin({ kind: 'list', line: row + 1, items: [] }),
      onObjectEnd: end,
      onArrayEnd: end,
      onObjectProperty: (name, _offset, _length, row) => void (key = { name, line: row + 1 }),
      onLiteralValue: (value: ScalarNode['value'], _offset, _length, row) =>
        place({ kind: 'scalar', line: row + 1, value }),
      onComment: (offset, length, row) => {
        // VS Code ends a comment at these, and so would read the rest of the line.
        if (/[\u2028\u2029]/.test(text.slice(offset, offset + length))) throw unusualLineBreak(row + 1)
      },
      onError: (code, _offset, _length, row) => {
        const words = printParseErrorCode(code).replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
        throw new FormatError(`it is not valid JSON (${words.toLowerCase()})`, row + 1)
      },
    },
    { allowTrailingComma: true, allowEmptyContent: true },
  )
  for (const [keys, copies] of repeats) {
    if (!mayRepeat?.(keys, copies)) throw repeatedKey(keys.at(-1)!, copies[1].line)
  }
  return document.items[0] ?? emptyMap(1)
}
