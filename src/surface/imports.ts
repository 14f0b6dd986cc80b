import { anyAgent } from '../agents/index.ts'
import { endOf, linesWith } from '../core/spans.ts'
import { lastAtMost, locator } from '../core/text.ts'
import { lazily } from '../core/values.ts'

/** A path that an instruction file pulls into the agent's context, as written. */
export interface Import {
  target: string
  line: number
  /** Set when it stands where only some agents take it for an import. */
  isDoubted?: boolean
}

/** After a letter or a digit, it is part of an address or a version. */
const AT_IMPORT = /@(?<![a-z\d]@)(?=((?:\\ |[^\s`]){1,1025}))/gi
const USUAL_START = /[\s*_([>`]/
const RUNTIME_IMPORT = /\{\{#(?:runtime-)?import\??:? +([^\s{}:]{1,1024})/g
const INCLUDE = /#\[\[file:([^[\]\n]{1,1024})\]\]|#file:([^\s`]{1,1025})|@\{([^{}\n]{1,1024})\}/g
const LINK = /\]\(<?([^\s()<>]{1,1024})/g
/** How each form starts. Few texts hold one, and these are far quicker to find. */
const STARTS = new Map([
  [AT_IMPORT, ['@']],
  [INCLUDE, ['#[[file:', '#file:', '@{']],
  [LINK, ['](']],
])
const URL_SCHEME = /^[a-z][a-z\d+.-]+:/i
const FENCE = /^ {0,3}(`{3,})[^`]*$/
const ANY_FENCE = /^[\s>]*(`{3,})[^`]*$/
const FENCE_OR_HTML = /```|<(?<=(?:^|\n) {0,3}<)/g
const HTML = /^ {0,3}<[!a-z/]/i
const BLANK_LINE = /\n\s*?(?:\n|$)|$/g
const IN_LIST = /^(?: *(?:[-*+]|\d+[.)]) | {2})/
const CLOSING_MARKS = new Set('.,;:!?)]*_"\'>')
const MAX_PATH = 1024

/** The `@path` imports of an instruction file, and the include forms of Kiro, VS Code and Gemini commands. */
export function importsOf(path: string, text: string): Import[] {
  const forms = [AT_IMPORT, INCLUDE, ...(anyAgent(({ imports }) => imports?.byLinks, path) ? [LINK] : [])]
  const patterns = forms.filter((pattern) => STARTS.get(pattern)!.some((start) => text.includes(start)))
  if (patterns.length === 0) return []

  const inCode = anyAgent(({ imports }) => imports?.inCode, path) || !text.includes('`')
  // Agents disagree on what is code. An import is left out only where all of them would leave it out.
  const views = [() => codeIn(text, false), () => codeIn(text, true), () => pairsIn(text)].map(lazily)
  const locate = lazily(() => locator(text))
  const found = new Map<string, Import>()
  for (const pattern of patterns) {
    for (const { index, 1: first, 2: second, 3: third } of text.matchAll(pattern)) {
      const written = first ?? second ?? third!
      if (written.length > MAX_PATH || URL_SCHEME.test(written)) continue
      const seenBy = inCode ? 0 : views.findIndex((view) => !view()(index))
      const isUsual = pattern !== AT_IMPORT || USUAL_START.test(text[index - 1] ?? ' ')
      for (const target of seenBy === -1 ? [] : readings(written)) {
        const isDoubted = seenBy > 0 || !isUsual
        if (found.get(target)?.isDoubted ?? true) {
          found.set(target, { target, line: locate()(index).line, isDoubted })
        }
      }
    }
  }
  return [...found.values()]
}

/** The files that one of GitHub's agentic workflows, or its prompt, loads as it runs. */
export function runtimeImportsOf(text: string): Import[] {
  const matches = text.includes('{{#') ? [...text.matchAll(RUNTIME_IMPORT)] : []
  const locate = lazily(() => locator(text))
  return matches.map(({ index, 1: path }) => ({
    target: path!.split('#', 1)[0]!,
    line: locate()(index).line,
    isDoubted: true,
  }))
}

/** Agents disagree on whether a `#fragment`, markup or a closing mark belongs to the path, so each reading counts. */
function readings(written: string): string[] {
  const whole = written.replaceAll('\\ ', ' ')
  const trimmed = [/#|\]\(/, /[#<[\]*"'\\]/].map((stop) => {
    const [path = ''] = whole.split(stop, 1)
    let end = path.length
    while (CLOSING_MARKS.has(path.charAt(end - 1))) end--
    return path.slice(0, end)
  })
  return [...new Set([...trimmed, whole])].filter(Boolean)
}

const blank = (text: string) => ' '.repeat(text.length)

/** Whether the character at an offset is code. */
type View = (offset: number) => boolean

/**
 * Code blocks and spans as Markdown has them. `~~~` fences are text because Gemini expands imports in them, and so are
 * spans of several lines, which Claude ends at a paragraph. `isSparing` also leaves out what Claude or Copilot take for
 * text: odd fences, and a span in a list unless `@` starts it.
 */
function codeIn(text: string, isSparing: boolean): View {
  // Each part of the text by its start. In `lines` the spans are code.
  const starts = [0]
  const kinds: ('lines' | 'code' | 'text')[] = ['lines']
  const begin = (start: number, kind: (typeof kinds)[number]) => starts.push(start) && kinds.push(kind)
  let fence = 0
  for (const { start, end, line } of linesWith(text, isSparing ? FENCE_OR_HTML : /```/g)) {
    if (start < starts.at(-1)!) continue
    const length = (isSparing ? FENCE : ANY_FENCE).exec(line)?.[1]?.length ?? 0
    if (fence === 0 && isSparing && HTML.test(line)) {
      // In a block of HTML, backticks are plain text.
      BLANK_LINE.lastIndex = end
      begin(start, 'text')
      begin(BLANK_LINE.exec(text)!.index, 'lines')
    } else if (fence === 0 && length > 0) {
      fence = isSparing ? 3 : length
      begin(start, 'text')
    } else if (fence > 0 && length >= fence) {
      fence = 0
      kinds[kinds.length - 1] = 'code'
      begin(end, 'lines')
    }
  }
  let last = { start: 0, shown: '' }
  return (offset) => {
    const kind = kinds[lastAtMost(starts, offset)]
    if (kind !== 'lines') return kind === 'code'
    if (offset < last.start || offset >= last.start + last.shown.length) {
      const start = text.lastIndexOf('\n', offset) + 1
      const line = text.slice(start, endOf(text, '\n', offset))
      last = { start, shown: line.includes('`') ? withoutInlineCode(line, isSparing) : line }
    }
    return last.shown[offset - last.start] !== text[offset]
  }
}

function withoutInlineCode(line: string, isSparing: boolean): string {
  return isSparing && IN_LIST.test(line) ? line.replaceAll('`@', '  ') : withoutSpans(line.replaceAll('\\`', '  '))
}

function withoutSpans(line: string): string {
  // Text is at the even places, and runs of backticks at the odd ones.
  const parts = line.split(/(`+)/)
  const lastPlace = new Map(parts.map((part, at) => [part, at]))
  for (let at = 1; at < parts.length; at += 2) {
    if (lastPlace.get(parts[at]!) === at) continue
    for (const end = parts.indexOf(parts[at]!, at + 1); at < end; at++) parts[at] = blank(parts[at]!)
  }
  return parts.join('')
}

/** Gemini takes all between a run of backticks and the next such run for code, wherever the two stand. */
function pairsIn(text: string): View {
  const edges = [-1]
  for (const { index, 0: pair } of text.matchAll(/(`{1,20})[\s\S]*?\1/g)) edges.push(index, index + pair.length)
  return (offset) => lastAtMost(edges, offset) % 2 === 1
}
