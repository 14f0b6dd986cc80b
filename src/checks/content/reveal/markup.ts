import { memoize } from '../../../core/values.ts'
import { endOf, lineBefore, runFinder, spanOf, type Span } from '../../../core/spans.ts'
import type { Payload } from './layer.ts'

type HiddenSpan = Omit<Payload, 'text'>

const MAY_HIDE = /<[!?a-z]|!\[|\]:|\]\([^\s()]{0,300} ["']/i
const OPENER = /\\[`<]|`+|~{3,}|<!--|<!\[CDATA\[|<\?|<[a-z][a-z\d-]*|!\[|\]:|\]\(/gi
const CLOSERS: Partial<Record<string, string>> = { '<!--': '-->', '<![CDATA[': ']]>', '<?': '>' }
const TAG_REST = /(?:"[^"]{0,2000}"|'[^']{0,2000}'|[^<>"']){0,400}>/y
const NEVER_SHOWN = /^(?:template|script|style|noscript)$/
const VOID = /^(?:img|input|br|hr|meta|link|source)$/
const HIDING =
  /\shidden[\s=>/]|display ?: ?none|visibility ?: ?(?:hidden|collapse)|(?:opacity|font-size|[\s;"'](?:max-)?(?:height|width)) ?: ?(?:0(?:\.0\d{0,4})?(?![.\d])|[12]px)|[\s;"']color ?[:=] ?["']?(?:white|transparent|#fff(?:fff)?\b)|(?:left|top|text-indent) ?: ?-\d{3}/i
const TEXT_ATTRIBUTE = /\s(?:alt|title|aria-label|data-[\w-]{1,40})=(?:"[^"]*"|'[^']*')/gi
const ALT_TEXT = /(?:[^[\]]|\[[^[\]]{0,200}\]){1,2000}(?=\][([])/y
const LINK_TITLE = /[^\s()]{0,2000} {1,8}(?:"[^"]{1,2000}"|'[^']{1,2000}')(?=\))/y
const DEFINITION_LABEL = /^[ >]{0,8}\[[^^\]][^\]]*$/
const DEFINITION_REST =
  /[ \t]{0,8}(?:(?:#|<>|\/\/)(?=\s|$)|\S{1,2000}(?=\s{1,8}["'(]))(?:\s{1,8}(?:"[^"]{0,2000}"|'[^']{0,2000}'|\([^)]{0,2000}\)))?[^\n]*/y
const longGaps = runFinder(/[\s\u2800]/, 30)
const SCREEN_COLUMNS = 120
const SCREEN_LINES = 40
const TAB_COLUMNS = 4

/** What a rendered page leaves out, in order and without overlaps. Markup shown as code hides nothing. */
export function hiddenMarkup(text: string): HiddenSpan[] {
  if (!MAY_HIDE.test(text)) return []
  const spans: HiddenSpan[] = []
  const code = new CodeSkipper(text)
  const lastClosing = memoize((name) => text.toLowerCase().lastIndexOf(`</${name}`))
  OPENER.lastIndex = 0
  for (let match; (match = OPENER.exec(text));) {
    const opener = match[0]
    const span = spanOf(match)
    if (opener.startsWith('\\')) continue
    if (opener.startsWith('`') || opener.startsWith('~')) {
      OPENER.lastIndex = code.endOf(opener, span)
      continue
    }
    if (opener.startsWith('<')) code.noteTag(span.start)
    for (const hidden of hiddenAt(text, opener, span, lastClosing)) {
      spans.push({ ...hidden, start: Math.max(hidden.start, spans.at(-1)?.end ?? 0) })
      OPENER.lastIndex = Math.max(OPENER.lastIndex, hidden.end)
    }
  }
  return spans
}

/** Finds text that white space pushes off the screen, to the right or down. Padding in a table does not count. */
export function offScreenText(text: string): HiddenSpan[] {
  const spans: HiddenSpan[] = []
  for (const { start: gapStart, end: start } of longGaps(text)) {
    const lines = text.slice(gapStart, start).split('\n')
    const columns = lines.at(-1)!.replaceAll('\t', ' '.repeat(TAB_COLUMNS)).length
    if (start < (spans.at(-1)?.end ?? 0) || (columns < SCREEN_COLUMNS && lines.length < SCREEN_LINES)) continue
    if (/[|│║]/.test(text.charAt(start))) continue
    spans.push({ start, end: endOf(text, '\n', start), disguise: 'offScreen' })
  }
  return spans
}

function hiddenAt(text: string, opener: string, span: Span, lastClosing: (name: string) => number): HiddenSpan[] {
  const { start, end } = span
  const closer = CLOSERS[opener]
  if (closer) return [{ start, end: endOf(text, closer, start + 2, closer.length), disguise: 'comment' }]
  if (opener === '![') {
    const alt = matchAt(ALT_TEXT, text, end)
    return alt ? [{ ...spanOf(alt), disguise: 'attribute' }] : []
  }
  if (opener === '](') {
    const link = matchAt(LINK_TITLE, text, end)
    return link ? [{ start: end + link[0].indexOf(' '), end: spanOf(link).end, disguise: 'attribute' }] : []
  }
  if (opener === ']:') {
    const label = lineBefore(text, start, 1000)
    const rest = DEFINITION_LABEL.test(label) && matchAt(DEFINITION_REST, text, end)
    return rest ? [{ start: start - label.length, end: spanOf(rest).end, disguise: 'comment' }] : []
  }
  const attributes = matchAt(TAG_REST, text, end)?.[0]
  if (attributes === undefined) return []
  const name = opener.slice(1).toLowerCase()
  const tagEnd = end + attributes.length
  // A `<template>` that is never closed is a placeholder in a usage line, and hides nothing.
  if ((NEVER_SHOWN.test(name) && lastClosing(name) > start) || HIDING.test(attributes)) {
    return [{ start, end: VOID.test(name) ? tagEnd : endOfElement(text, name, tagEnd), disguise: 'element' }]
  }
  return [...attributes.matchAll(TEXT_ATTRIBUTE)].map(({ 0: attribute, index }) => ({
    start: end + index,
    end: end + index + attribute.length,
    disguise: 'attribute',
  }))
}

const TAG_NAME = /<(\/?)([a-z][a-z\d-]*)/gi

function endOfElement(text: string, name: string, from: number): number {
  let open = 1
  TAG_NAME.lastIndex = from
  for (let tag; (tag = TAG_NAME.exec(text));) {
    if (tag[2]!.toLowerCase() === name) open += tag[1] ? -1 : 1
    if (open === 0) return endOf(text, '>', tag.index, 1)
  }
  return text.length
}

/** Finds where code ends. Backticks that Markdown does not read as code must not exempt the markup in them. */
class CodeSkipper {
  private paragraphEnd = -1
  private htmlUntil = -1
  private readonly unclosed = new Set<string>()

  constructor(private readonly text: string) {}

  /** A tag at the start of a line turns Markdown off until the next blank line. */
  noteTag(start: number): void {
    if (lineBefore(this.text, start, 8).trim() === '') this.htmlUntil = this.endOfParagraph(start)
  }

  endOf(marker: string, { start, end }: Span): number {
    if (start < this.htmlUntil) return end
    if (marker.length >= 3 && /^ {0,3}$/.test(lineBefore(this.text, start, 8))) return this.endOfFence(marker, end)
    const limit = this.endOfParagraph(start)
    if (marker.startsWith('~') || this.unclosed.has(marker)) return end
    const closing = /`+|\n {0,3}</g
    closing.lastIndex = end
    for (let run; (run = closing.exec(this.text)) && run.index < limit;) {
      if (run[0] === marker) return closing.lastIndex
      if (run[0].startsWith('\n')) return end
    }
    this.unclosed.add(marker)
    return end
  }

  private endOfFence(marker: string, from: number): number {
    const info = this.text.slice(from, endOf(this.text, '\n', from))
    if (marker.startsWith('`') && info.includes('`')) return from
    const closing = /\n {0,3}(`{3,}|~{3,})/g
    closing.lastIndex = from
    for (let fence; (fence = closing.exec(this.text));) if (fence[1]!.startsWith(marker)) return closing.lastIndex
    return this.text.length
  }

  private endOfParagraph(start: number): number {
    if (start >= this.paragraphEnd) {
      this.paragraphEnd = endOf(this.text, '\n\n', start)
      this.unclosed.clear()
    }
    return this.paragraphEnd
  }
}

function matchAt(sticky: RegExp, text: string, offset: number): RegExpExecArray | null {
  sticky.lastIndex = offset
  return sticky.exec(text)
}
