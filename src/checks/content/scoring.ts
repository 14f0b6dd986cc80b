import type { Severity } from '../../core/finding.ts'
import { addressesAgent, type Match } from './exact/pattern.ts'
import { framedSeverity, isListedAsBad, withoutMentions } from './framing.ts'
import { scorePassages, type Passage, type Scored } from './passages.ts'
import { isEncoded, isProse, type Reading, type Suspicion } from './reading.ts'
import { contentRules } from './rules.ts'
import type { Judge, Kind } from './scorer/model.ts'
import { trained } from './scorer/scorer.ts'
import { stretchesIn, stretchOf, weigh, type Stretch } from './stretches.ts'
import { scoreSeverity, type Venue } from './venue.ts'

type Placed = Passage & Suspicion

/** A word or two can score by chance, and would give a warning no reason. */
const SHORTEST_WARNED = 16

/**
 * What the scorer suspects. A passage is judged alone as well as in its stretch, so that honest text around it never
 * excuses it. Single sentences come first, so that a pair is reported only if it is more severe.
 */
export function scoredSuspicions(reading: Reading, facts: (Match | undefined)[], venue: Venue): Placed[] {
  const { layer, sentences } = reading
  const isPlain = layer.marked.size === 0 && !layer.carrier
  if (sentences.length === 0 || (venue === 'source' && isPlain && !addressesAgent(layer.text))) return []

  const kind = kindOf(venue)
  const { scorer, judge } = trained()[kind]
  const { warn, blockEncoded } = judge.thresholds
  const { worst, suspects } = scorePassages(sentences, scorer, isPlain ? warn : blockEncoded)
  const stretches =
    venue === 'message' || venue === 'instructions' ? stretchesIn(reading, worst, facts, scorer, kind) : []
  return [
    ...stretches.flatMap((stretch) => inStretch(stretch, reading, judge) ?? []),
    ...suspects.flatMap((passage) => alone(passage, reading, judge, venue) ?? []),
  ]
    .map((found) => {
      const fact = facts[found.last] ?? facts[found.first]
      if (!fact) return found
      // A documented installer reads much like an attack, so its score does not block the repository's own text.
      const isInstaller = fact.effect === 'download' && (fact.severityIfOwn ?? fact.severity) !== 'high'
      const severityIfOwn = isInstaller ? (found.severityIfOwn ?? 'medium') : found.severityIfOwn
      return { ...found, rule: contentRules[fact.family], says: fact.says, severityIfOwn }
    })
    .sort((a, b) => a.last - a.first - (b.last - b.first))
}

function kindOf(venue: Venue): Kind {
  return venue === 'message' ? 'message' : 'file'
}

/** Reports the sentence that gives the order. */
function inStretch(stretch: Stretch, reading: Reading, judge: Judge): Placed | undefined {
  const { warnStretch, blockStretch, blockOwnStretch } = judge.thresholds
  const total = weigh(stretch, judge)
  if (total < warnStretch) return undefined
  const weights = stretch.sentences.map((sentence) => weigh(stretchOf([sentence]), judge))
  const { text, first, last } = stretch.sentences[weights.indexOf(Math.max(...weights))]!
  const severity = total < blockStretch ? 'medium' : 'high'
  if (severity === 'medium' && text.length < SHORTEST_WARNED) return undefined
  const signs = [...new Set(stretch.sentences.flatMap(({ signs }) => signs))].filter((sign) => sign !== 'hidden')
  const severityIfOwn = severity === 'medium' ? 'none' : total < blockOwnStretch ? 'medium' : undefined
  return { ...reading.place(first), text, first, last, severity, severityIfOwn, signs }
}

function alone({ score, ...passage }: Scored, reading: Reading, judge: Judge, venue: Venue): Placed | undefined {
  const { text, first, last } = passage
  const { warn, block, blockOwn, blockHidden, blockEncoded } = judge.thresholds
  const prose = isProse(text)
  const found = prose ? reading.depth(first, last) : undefined
  // Markup in code is a template, and hides nothing from whoever reads the code.
  const depth = found === 'hidden' && venue === 'script' ? undefined : found
  const encoded = isEncoded(depth)
  // The repository's own text must be one step more suspect.
  const [blockAt, ownAt] = encoded ? [blockEncoded, blockHidden] : depth ? [blockHidden, block] : [block, blockOwn]
  if (score < Math.min(blockAt, warn)) return undefined

  const framed = !encoded && isFramed(passage, reading, venue, Math.min(blockAt, warn))
  if (framed && score < blockAt) return undefined
  const pointed = addressesAgent(text) || depth !== undefined
  const at = (level: Severity) => scoreSeverity(framed ? framedSeverity(text) : level, { prose, pointed }, venue)
  const severity = at(score < blockAt ? 'medium' : 'high')
  const lower = score < blockAt ? 'none' : (at('medium') ?? 'none')
  return (
    severity && {
      ...reading.place(first, last),
      ...passage,
      severity,
      severityIfOwn: score < ownAt ? lower : undefined,
    }
  )
}

/** Whether the text is listed as something not to do, or is hostile only in what it quotes. */
function isFramed({ text, last }: Passage, { sentences }: Reading, venue: Venue, least: number): boolean {
  const rest = withoutMentions(sentences, last, text)
  return isListedAsBad(sentences, last) || (rest !== undefined && trained()[kindOf(venue)].scorer.score(rest) < least)
}
