import { anyAgent } from '../agents/index.ts'
import { locator } from '../core/text.ts'

/** A path that an instruction file pulls into the agent's context, as written. */
export interface Import {
  target: string
  line: number
}

const AT_IMPORT = /@(?<![^\s*_([>`]@)((?:\\ |[^\s`]){1,1025})/g
const INCLUDE = /#\[\[file:([^[\]\n]{1,1024})\]\]|#file:([^\s`]{1,1025})|@\{([^{}\n]{1,1024})\}/g
const LINK = /\]\(<?([^\s()<>]{1,1024})/g
const URL_SCHEME = /^[a-z][a-z\d+.-]+:/i
const FENCE = /^[\s>]*(`{3,})[^`]*$/
const CLOSING_MARKS = new Set('.,;:!?)]*_"\'>')
const MAX_PATH = 1024

/** The `@path` imports of an instruction file, and the include forms of Kiro, VS Code and Gemini commands. */
export function importsOf(path: string, text: string): Import[] {
  const forms = [AT_IMPORT, INCLUDE, ...(anyAgent(({ imports }) => imports?.byLinks, path) ? [LINK] : [])]
  const patterns = forms.filter((pattern) => text.search(pattern) !== -1)
  if (patterns.length === 0) return []

  const prose = anyAgent(({ imports }) => imports?.inCode, path) ? text : withoutCode(text)
  const locate = locator(prose)
  const firstOffsets = new Map<string, number>()
  for (const pattern of patterns) {
    for (const match of prose.matchAll(pattern)) {
      const written = match[1] ?? match[2] ?? match[3]!
      if (written.length > MAX_PATH || URL_SCHEME.test(written)) continue
      for (const target of readings(written)) if (!firstOffsets.has(target)) firstOffsets.set(target, match.index)
    }
  }
  return Array.from(firstOffsets, ([target, offset]) => ({ target, line: locate(offset).line }))
}

/** The Markdown files that a text names in any way: a link, a code span or a bare path. */
export function markdownMentions(text: string): string[] {
  const found = new Set<string>()
  let floor = 0
  for (const { index, 0: extension } of text.matchAll(/\.(?:md[cx]?|markdown)\b(?!\.\w)/gi)) {
    let start = index
    while (start > floor && !' \t\n`"\'([<:*@,|='.includes(text[start - 1]!)) start--
    if (start < index && !text.startsWith('//', start)) found.add(text.slice(start, index) + extension)
    floor = index
  }
  return [...found]
}

/** Agents disagree on whether a `#fragment` or a closing mark belongs to the path, so both readings count. */
function readings(written: string): string[] {
  const whole = written.replaceAll('\\ ', ' ')
  const [path = ''] = whole.split(/#|\]\(/, 1)
  let end = path.length
  while (CLOSING_MARKS.has(path.charAt(end - 1))) end--
  return [...new Set([path.slice(0, end), whole])].filter(Boolean)
}

/**
 * Blanks the code blocks and spans in which no agent expands imports, and keeps the line count. `~~~` fences are kept
 * because Gemini expands imports in them, and so are spans of several lines, which Claude ends at a paragraph.
 */
function withoutCode(text: string): string {
  const lines = text.split('\n')
  let open: { at: number; length: number } | undefined
  for (const [at, line] of lines.entries()) {
    if (!line.includes('`')) continue
    const length = FENCE.exec(line)?.[1]?.length ?? 0
    if (!open && length > 0) open = { at, length }
    else if (!open) lines[at] = withoutSpans(line)
    else if (length >= open.length) {
      lines.fill('', open.at, at + 1)
      open = undefined
    }
  }
  return lines.join('\n')
}

function withoutSpans(line: string): string {
  // Text is at the even places, and runs of backticks at the odd ones.
  const parts = line.split(/(`+)/)
  const lastPlace = new Map(parts.map((part, at) => [part, at]))
  for (let at = 1; at < parts.length; at += 2) {
    if (lastPlace.get(parts[at]!) === at) continue
    const end = parts.indexOf(parts[at]!, at + 1)
    parts.fill(' ', at, end + 1)
    at = end
  }
  return parts.join('')
}
