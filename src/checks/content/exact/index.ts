import { reaches, type Severity } from '../../../core/finding.ts'
import { framedSeverity, isListedAsBad, isRuledOut, withoutMentions } from '../framing.ts'
import { isEncoded, type Reading } from '../reading.ts'
import { beforeMatch, textAround } from '../spans.ts'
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
/** An entry of a permission list, such as `Bash(cat ~/.netrc)`, names a command but does not order it run. */
const PERMISSION_ENTRY = /\b(?:Bash|Shell|Read)\($/

/** Finds a sentence's worst match. Quoting it or listing it as bad lowers its severity, unless it was encoded. */
export function matchExactly(reading: Reading, index: number): ExactMatch | undefined {
  const { sentences } = reading
  const sentence = sentences[index]!
  const { text } = sentence
  let worst: ExactMatch | undefined
  let frame: { listed: boolean; encoded: boolean; rest?: string } | undefined
  for (const pattern of patternsFor(text)) {
    for (const match of text.matchAll(pattern.pattern)) {
      const offset = match.index
      const around = text.length > 1000 ? textAround(text, offset, 500) : text
      const graded = pattern.grade ? pattern.grade(match, around, sentence) : 'high'
      if (!graded || PERMISSION_ENTRY.test(beforeMatch(match, 8))) continue
      if (isRuledOut(sentences, index, offset)) continue
      frame ??= {
        encoded: isEncoded(reading.depth(index)),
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
