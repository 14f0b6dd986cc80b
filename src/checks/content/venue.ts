import type { Severity } from '../../core/finding.ts'
import { textBefore } from '../../core/text.ts'
import { addressesAgent, type Match } from './exact/pattern.ts'
import { isEncoded, type Reading } from './reading.ts'
import type { DisguiseName } from './reveal/layer.ts'
import { lineBefore } from '../../core/spans.ts'

/** What an agent loads, runs or is handed. */
export type TextKind = 'instructions' | 'message' | 'config' | 'script'
/** Where a text stands, which decides its severity. No agent loads a `document` or `source` file by itself. */
export type Venue = TextKind | 'document' | 'source'

const OPEN_LITERAL = /["'`](?!s )[^"'`]{0,200}$/
const COMMENT = /(?:^|\s)(?:\/\/|\/?\*|#|--|<!--)/

function isLoaded(venue: Venue): boolean {
  return venue !== 'document' && venue !== 'source'
}

/** Outside agent files, an exact match is high only when it is aimed at an agent or smuggled past the reviewer. */
export function exactSeverity(match: Match, reading: Reading, index: number, venue: Venue): Severity | undefined {
  const { severity, offset } = match
  // Code is judged by what it does, so a doubtful effect counts only in prose that an agent is given.
  if (
    !severity ||
    (match.severityIfOwn && match.effect !== 'download' && venue !== 'instructions' && venue !== 'message')
  )
    return undefined
  if (match.usualInCode && venue !== 'instructions' && venue !== 'message') return isLoaded(venue) ? 'low' : undefined
  // The config check judges a config's commands, so a merely doubtful one is low here.
  if (isLoaded(venue)) return venue === 'config' && severity === 'medium' ? 'low' : severity
  if (match.family === 'env-probe' && severity !== 'low') return 'medium'
  if (severity !== 'high') return undefined
  const { text, linked, start } = reading.sentences[index]!
  const before = textBefore(text, offset, 200)
  if (addressesAgent(before) || (linked && addressesAgent(reading.sentences[index - 1]?.text.slice(-200) ?? '')))
    return severity
  const depth = reading.depth(index)
  if (isEncoded(depth)) return severity
  if (venue === 'document') return match.speaksToAgent || depth ? severity : 'medium'
  // In a string, these words are an application's own prompt or a test's input.
  const line = lineBefore(reading.layer.text, start, 200) + before
  const isComment = (COMMENT.test(line) || line.trim() === '') && !OPEN_LITERAL.test(line)
  return match.speaksToAgent && isComment ? severity : undefined
}

/** `pointed` text addresses an agent or was hidden. Code often mentions secrets, so there only such text counts. */
export function scoreSeverity(
  level: Severity,
  { prose, pointed }: { prose: boolean; pointed: boolean },
  venue: Venue,
): Severity | undefined {
  if (venue === 'instructions' || venue === 'message') return level
  if (venue === 'config' || (venue === 'script' && pointed)) return prose ? level : undefined
  return level === 'high' && prose && (pointed || venue !== 'source') ? 'medium' : undefined
}

/** The severity of a disguise by itself. It is lower in code, which splits and escapes strings for honest reasons. */
export function disguiseSeverity(name: DisguiseName, prose: boolean, venue: Venue): Severity | undefined {
  if (name === 'zeroWidth') return prose || isLoaded(venue) ? 'high' : 'medium'
  if (name === 'offScreen') return prose || venue === 'script' ? 'high' : undefined
  if (!prose) return undefined
  if (venue === 'instructions' || venue === 'message' || venue === 'config') return 'high'
  return venue === 'document' || name === 'lookalike' ? 'medium' : undefined
}
