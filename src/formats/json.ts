import { printParseErrorCode, visit } from 'jsonc-parser'
import { addEntry, emptyMap, FormatError, MAX_DEPTH, tooDeep, unusualLineBreak } from './node.ts'
import type { ListNode, MapNode, Node, ScalarNode } from './node.ts'

/** Parses JSON, with the comments and trailing commas of JSONC. Throws `FormatError`. */
export function parseJson(text: string): Node {
  const document: ListNode = { kind: 'list', line: 1, items: [] }
  const open: (MapNode | ListNode)[] = [document]
  let key = { name: '', line: 1 }

  const place = (node: Node) => {
    const parent = open.at(-1)!
    if (parent.kind === 'list') parent.items.push(node)
    else addEntry(parent, key.name, Object.assign(node, { line: key.line }))
  }
  const begin = (node: MapNode | ListNode) => {
    if (open.length > MAX_DEPTH) throw tooDeep(node.line)
    place(node)
    open.push(node)
  }
  const end = () => void open.pop()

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
  return document.items[0] ?? emptyMap(1)
}
