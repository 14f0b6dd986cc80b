const utf8 = new TextDecoder()

/** The one place where bytes become text: UTF-8, less a byte order mark, with LF line ends. */
export function toText(bytes: Uint8Array): string {
  return withLf(utf8.decode(bytes))
}

export function withLf(text: string): string {
  return text.replaceAll('\r\n', '\n')
}

/** Each UTF-16 unit as `\uXXXX`, which JSON and YAML both read. */
export function asEscapes(text: string): string {
  return text.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

/** Returns a function from an offset in `text` to its 1-based line and column. */
export function locator(text: string): (offset: number) => { line: number; column: number } {
  const starts = lineStarts(text)
  return (offset) => {
    const index = lastAtMost(starts, offset)
    return { line: index + 1, column: offset - starts[index]! + 1 }
  }
}

export function lineStarts(text: string): number[] {
  const starts = [0]
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) starts.push(at + 1)
  return starts
}

/** The index of the last number in a rising list that is not above `limit`, or 0. */
export function lastAtMost(rising: number[], limit: number): number {
  let low = 0
  let high = rising.length - 1
  while (low < high) {
    const middle = (low + high + 1) >> 1
    if (rising[middle]! <= limit) low = middle
    else high = middle - 1
  }
  return low
}

/** Up to `length` characters that end at `offset`. */
export function textBefore(text: string, offset: number, length: number): string {
  return text.slice(Math.max(0, offset - length), offset)
}

export function plural(count: number, noun: string): string {
  return `${numeral(count)} ${noun}${count === 1 ? '' : 's'}`
}

/** Formatting by locale loads ICU, which would be a tenth of a small scan's time. */
function numeral(count: number): string {
  return count < 1000 ? String(count) : count.toLocaleString('en')
}

/** The start of a long text. It ends at a space where there is one, because half of a token would escape masking. */
export function shortened(text: string, length: number): string {
  if (text.length <= length) return text
  const space = text.lastIndexOf(' ', length)
  return `${text.slice(0, space > 0 && length - space < 200 ? space : length)}…`
}

/** The first few of a list, and how many more there are. */
export function someOf(items: readonly string[], most = 3): string {
  const more = items.length - most
  return items.slice(0, most).join(', ') + (more > 0 ? ` and ${numeral(more)} more` : '')
}

/** The words of a list that is written over several lines. */
export function wordsIn(list: string): string[] {
  return list.replaceAll('\n', ' ').split(' ').filter(Boolean)
}
