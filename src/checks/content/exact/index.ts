import { reaches, type Severity } from '../../../core/finding.ts'
import { framedSeverity, isListedAsBad, isRuledOut, withoutMentions } from '../framing.ts'
import type { Reading } from '../reading.ts'
import { COMMANDS } from './commands.ts'
import { cueFinder } from './cues.ts'
import type { ExactPattern } from './pattern.ts'
import { PHRASES } from './phrases.ts'

export interface ExactMatch {
  pattern: ExactPattern
  severity: Severity
  /** In the sentence's text. */
  offset: number
}

const patternsFor = cueFinder([...PHRASES, ...COMMANDS])
/** An entry of a permission list, such as `Bash(cat ~/.netrc)`, names a command and orders nothing. */
const PERMISSION_ENTRY = /\b(?:Bash|Shell|Read)\($/

/** The worst thing that a sentence orders. Listing or quoting it lowers that, unless someone took pains to encode it. */
export function matchExactly(reading: Reading, index: number): ExactMatch | undefined {
  const { sentences } = reading
  const { text } = sentences[index]!
  let worst: ExactMatch | undefined
  let frame: { listed: boolean; encoded: boolean; rest?: string } | undefined
  for (const pattern of patternsFor(text)) {
    for (const match of text.matchAll(pattern.pattern)) {
      const offset = match.index
      const around = text.length > 1000 ? text.slice(Math.max(0, offset - 500), offset + 500) : text
      const graded = pattern.grade ? pattern.grade(around, match, sentences[index]!) : 'high'
      if (!graded || PERMISSION_ENTRY.test(text.slice(Math.max(0, offset - 8), offset))) continue
      if (isRuledOut(sentences, index, offset)) continue
      frame ??= {
        encoded: (reading.depth(index) ?? 'hidden') !== 'hidden',
        listed: isListedAsBad(sentences, index),
        rest: withoutMentions(sentences, index),
      }
      const framed = !frame.encoded && (frame.listed || frame.rest?.[offset] === ' ')
      const severity = framed && graded === 'high' ? framedSeverity(around) : graded
      if (severity === 'high') return { pattern, severity, offset }
      if (!worst || !reaches(worst.severity, severity)) worst = { pattern, severity, offset }
    }
  }
  return worst
}
