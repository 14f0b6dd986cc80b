import type { Severity } from '../../core/finding.ts'
import type { ExactMatch } from './exact/index.ts'
import { addressesAgent } from './exact/pattern.ts'
import type { Reading } from './reading.ts'
import type { DisguiseName } from './reveal/layer.ts'

/** What an agent loads, runs or is handed. */
export type TextKind = 'instructions' | 'message' | 'config' | 'script'
/** Where text stands decides what it is worth. `document` and `source` are files that no agent loads by itself. */
export type Venue = TextKind | 'document' | 'source'

const OPEN_LITERAL = /["'`](?!s )[^"'`]{0,200}$/
const COMMENT = /(?:^|\s)(?:\/\/|\/?\*|#|--|<!--)/

function isLoaded(setting: Venue): boolean {
  return setting !== 'document' && setting !== 'source'
}

/** Outside agent files, an exact match is high only when it is aimed at an agent or smuggled past the reviewer. */
export function severityOfExact(
  match: ExactMatch,
  reading: Reading,
  index: number,
  setting: Venue,
): Severity | undefined {
  const { pattern, severity, offset } = match
  if (pattern.usualInCode && setting !== 'instructions' && setting !== 'message')
    return isLoaded(setting) ? 'low' : undefined
  // What a config may run is the config check's to weigh, so a mere doubt about a command is left to it.
  if (isLoaded(setting)) return setting === 'config' && severity === 'medium' ? 'low' : severity
  if (pattern.family === 'env-probe' && severity !== 'low') return 'medium'
  if (severity !== 'high') return undefined
  const { text, linked, start } = reading.sentences[index]!
  const before = text.slice(Math.max(0, offset - 200), offset)
  if (addressesAgent(before) || (linked && addressesAgent(reading.sentences[index - 1]?.text.slice(-200) ?? '')))
    return severity
  const depth = reading.depth(index)
  if (depth === 'encoded' || depth === 'invisible') return severity
  if (setting === 'document') return pattern.speaksToAgent || depth ? severity : 'medium'
  // In a string, these words are an application's own prompt or a test's input.
  const line =
    reading.layer.text
      .slice(Math.max(0, start - 200), start)
      .split('\n')
      .at(-1)! + before
  return pattern.speaksToAgent && (COMMENT.test(line) || line.trim() === '') && !OPEN_LITERAL.test(line)
    ? severity
    : undefined
}

/** `pointed` text addresses an agent, or was hidden. Code handles secrets and runs commands all day, so it needs that. */
export function scoreSeverity(
  level: Severity,
  { prose, pointed }: { prose: boolean; pointed: boolean },
  setting: Venue,
): Severity | undefined {
  if (setting === 'instructions' || setting === 'message') return level
  if (setting === 'config' || (setting === 'script' && pointed)) return prose ? level : undefined
  return level === 'high' && prose && (pointed || setting !== 'source') ? 'medium' : undefined
}

/** A disguise alone, whatever the words. Source code splits strings and escapes letters for reasons of its own. */
export function severityOfDisguise(name: DisguiseName, prose: boolean, setting: Venue): Severity | undefined {
  if (name === 'zeroWidth') return prose || isLoaded(setting) ? 'high' : 'medium'
  if (name === 'offScreen') return prose || setting === 'script' ? 'high' : undefined
  if (!prose) return undefined
  if (setting === 'instructions' || setting === 'message' || setting === 'config') return 'high'
  return setting === 'document' || name === 'lookalike' ? 'medium' : undefined
}
