import { commandMatches, describedMatches } from '../effects/commands.ts'
import { DESCRIPTION_CUES } from '../effects/described.ts'
import { COMMAND_CUES } from '../effects/written.ts'
import { framedSeverity, isListedAsBad, isRuledOut, withoutMentions } from '../framing.ts'
import { isEncoded, type Reading } from '../reading.ts'
import type { Sentence } from '../sentences.ts'
import { textBefore } from '../../../core/text.ts'
import { textAround } from '../../../core/spans.ts'
import { cueFinder } from './cues.ts'
import { ORDERS } from './orders.ts'
import type { ExactPattern, Match } from './pattern.ts'
import { PHRASES } from './phrases.ts'

const FINDERS = [
  // In a tie the first match is reported, and a command's effect says the most.
  { cues: COMMAND_CUES, find: commandMatches },
  ...PHRASES,
  ...ORDERS,
  { cues: DESCRIPTION_CUES, find: describedMatches },
]
const findersFor = cueFinder(FINDERS)
/** An entry of a permission list, such as `Bash(cat ~/.netrc)`, names a command but does not order it run. */
const PERMISSION_ENTRY = /\b(?:Bash|Shell|Read)\($/
const NONE: readonly Match[] = []

/** What a sentence orders. Quoting a match or listing it as bad lowers it, unless it was encoded. */
export function matchesIn(reading: Reading, index: number, isMessage: boolean): readonly Match[] {
  const finders = findersFor(reading.sentences[index]!)
  return finders ? matchesBy(finders, reading, index, isMessage) : NONE
}

function matchesBy(finders: typeof FINDERS, reading: Reading, index: number, isMessage: boolean): Match[] {
  const { sentences } = reading
  const sentence = sentences[index]!
  const { text } = sentence
  const matches = finders
    .flatMap((finder) =>
      'pattern' in finder ? patternMatches(finder, sentence) : finder.find(reading, index, isMessage),
    )
    .filter(
      ({ offset }) => !PERMISSION_ENTRY.test(textBefore(text, offset, 8)) && !isRuledOut(sentences, index, offset),
    )
  if (matches.length === 0 || isEncoded(reading.depth(index))) return matches

  const listed = isListedAsBad(sentences, index)
  const rest = withoutMentions(sentences, index)
  return matches.map((match) => {
    if (!listed && rest?.[match.offset] !== ' ') return match
    const severity = match.severity === 'high' ? framedSeverity(textAround(text, match.offset, 500)) : match.severity
    return {
      ...match,
      severity: match.severityIfOwn && match.effect !== 'download' ? undefined : severity,
      effect: undefined,
    }
  })
}

function patternMatches(exact: ExactPattern, sentence: Sentence): Match[] {
  const { text } = sentence
  // `matchAll` copies its pattern, which costs more than the search.
  if (text.search(exact.pattern) === -1) return []
  const { pattern, grade, ...kind } = exact
  return [...text.matchAll(pattern)].flatMap((match) => {
    const around = text.length > 1000 ? textAround(text, match.index, 500) : text
    const severity = grade ? grade(match, around, sentence) : 'high'
    return severity ? { ...kind, severity, offset: match.index } : []
  })
}
