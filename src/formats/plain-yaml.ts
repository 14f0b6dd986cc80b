// Loading a full YAML parser would cost more than all the rest of a hook call. This reads the plain forms in which
// policies are written, and gives up on anything else, so that the full parser has the last word.

export type Plain = string | Plain[] | Map<string, Plain>

const GAP = /(?:[ \n]+(?:#.*)?)*/y
const KEY = /(?:([a-z][\w/-]*)|"([\w/-]+)"): *(?<= |(?=\n))/y
const QUOTED = /"([^"\\\n]*)"|'([^'\n]*)'/y
const BLOCK_SCALAR = /[\w./~](?:[^\s:]|:(?=\S)| +(?=[^\s#:]))*/y
const FLOW_SCALAR = /[\w./~](?:[^\s:,[\]{}]|:(?=[^\s,[\]{}])| +(?=[^\s#:,[\]{}]))*/y
const NOT_TEXT = /^(?:~|null|true|false|\.inf|\.nan|[\d.][\d.e+-]*|0[xo].*)$/i
const MAX_DEPTH = 6

class NotPlain extends Error {}

export function readPlainYaml(source: string): Plain | undefined {
  if (/[^\n\x20-\x7E]/.test(source)) return undefined
  const text = `\n${source.replace(/^---\n/, '')}\n`
  let at = 0

  function take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = at
    const match = pattern.exec(text)
    if (match) at = pattern.lastIndex
    return match
  }
  function need<Value>(value: Value | null | undefined | false): Value {
    if (!value) throw new NotPlain()
    return value
  }
  const column = () => (at < text.length ? at - text.lastIndexOf('\n', at - 1) - 1 : -1)
  const atItem = () => text.startsWith('- ', at)

  function addEntry(map: Map<string, Plain>, value: () => Plain): void {
    const [, plain, quoted] = need(take(KEY))
    need(!map.has(plain ?? quoted!))
    map.set(plain ?? quoted!, value())
  }

  function inline(scalar: RegExp, indent: number, depth: number): Plain {
    need(depth < MAX_DEPTH)
    const opener = take(/[[{]/y)?.[0]
    if (!opener) {
      const quoted = take(QUOTED)
      if (quoted) return quoted[1] ?? quoted[2]!
      const [word] = need(take(scalar))
      return need(!NOT_TEXT.test(word) && word)
    }
    const gap = () => need(take(GAP) && column() > indent)
    const item = () => (gap(), inline(FLOW_SCALAR, indent, depth + 1))
    const collection = opener === '[' ? ([] as Plain[]) : new Map<string, Plain>()
    const closer = opener === '[' ? /\]/y : /\}/y
    while (gap() && !take(closer)) {
      if (Array.isArray(collection)) collection.push(item())
      else addEntry(collection, item)
      gap()
      if (take(closer)) break
      need(take(/,/y))
    }
    return collection
  }

  /** A value that ends its line. */
  function line(indent: number, depth: number): Plain {
    const value = inline(BLOCK_SCALAR, indent, depth)
    need(take(GAP)?.[0].includes('\n'))
    return value
  }

  function block(depth: number): Plain {
    need(depth < MAX_DEPTH)
    const indent = column()
    if (atItem()) {
      const items: Plain[] = []
      while (column() === indent && take(/- +/y)) {
        KEY.lastIndex = at
        items.push(KEY.test(text) ? block(depth + 1) : line(indent, depth))
      }
      return items
    }
    const map = new Map<string, Plain>()
    while (column() === indent) {
      addEntry(map, () => {
        if (text[at] !== '\n' && text[at] !== '#') return line(indent, depth)
        take(/#.*/y)
        take(GAP)
        need(column() > indent || (column() === indent && atItem()))
        return block(depth + 1)
      })
    }
    return map
  }

  try {
    take(GAP)
    if (at === text.length) return new Map()
    const value = text[at] === '{' ? line(-1, 0) : block(0)
    return at === text.length ? value : undefined
  } catch (error) {
    if (error instanceof NotPlain) return undefined
    throw error
  }
}
