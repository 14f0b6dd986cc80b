import type { Rule, Severity } from '../../core/finding.ts'
import { scorer } from '../../model/scorer.ts'
import { matchExactly } from './exact/index.ts'
import { addressesAgent } from './exact/pattern.ts'
import { isListedAsBad, withoutMentions } from './framing.ts'
import { passagesOf, type Passage } from './passages.ts'
import { isProse, Reading } from './reading.ts'
import { DISGUISES, type Disguise, type DisguiseName } from './reveal/disguises.ts'
import { reveal } from './reveal/index.ts'
import { mayHoldInvisible, strayInvisible } from './reveal/invisible.ts'
import type { Layer } from './reveal/layer.ts'
import { contentRules } from './rules.ts'
import { scoreSeverity, severityOfDisguise, severityOfExact, type Setting } from './settings.ts'

/** A finding before it is placed, explained and compared with the file's earlier version. */
export interface Suspicion {
  rule: Rule
  severity: Severity
  offset: number
  /** Revealed. It is also what tells an old suspicion from a new one. */
  text: string
  /** Completes "The text …". The scorer's have none, and are explained by the words that drove them. */
  says?: string
  /** Where in `text` the trouble starts. */
  from?: number
  disguises: DisguiseName[]
}

const SMUGGLING: DisguiseName[] = ['tags', 'selectors', 'bits', 'direction']

export function suspicionsIn(text: string, setting: Setting): Suspicion[] {
  const { layers, unreadAt } = reveal(text)
  const found = layers.flatMap((layer) => [...smuggled(layer), ...hostile(new Reading(layer), setting)])
  if (unreadAt !== undefined) {
    const says = 'is encoded in more layers than can be read'
    found.push({
      rule: contentRules.undecodable,
      severity: 'high',
      offset: unreadAt,
      text: lineAt(text, unreadAt),
      says,
      disguises: [],
    })
  }
  return setting === 'instructions' || setting === 'config' || setting === 'script'
    ? [...found, ...strays(text, found)]
    : found
}

function smuggled({ carrier, text }: Layer): Suspicion[] {
  const disguise = carrier?.disguises.at(-1)
  if (!carrier || !disguise || !SMUGGLING.includes(disguise)) return []
  const says = 'is not what a reviewer sees'
  return [{ rule: contentRules.invisible, severity: 'high', offset: carrier.offset, text, says, disguises: [disguise] }]
}

function strays(text: string, found: Suspicion[]): Suspicion[] {
  if (
    !mayHoldInvisible(text) ||
    found.some(({ rule, severity }) => rule === contentRules.invisible && severity === 'high')
  )
    return []
  const says = 'holds invisible characters that no script or emoji needs'
  const lines = new Map(
    strayInvisible(text)
      .slice(0, 1000)
      .toReversed()
      .map((offset) => [lineAt(text, offset), offset]),
  )
  return [...lines].map(([line, offset]) => ({
    rule: contentRules.invisible,
    severity: 'medium',
    offset,
    text: line,
    says,
    disguises: [],
  }))
}

/** At most one suspicion for each sentence: an exact rule's, else the scorer's, else its disguise. */
function hostile(reading: Reading, setting: Setting): Suspicion[] {
  const found = new Map<number, Suspicion>()
  const isHigh = (index: number) => found.get(index)?.severity === 'high'
  reading.sentences.forEach((_, index) => {
    const suspicion = exact(reading, index, setting)
    if (suspicion) found.set(index, suspicion)
  })
  const pairs: [Passage, Suspicion][] = []
  for (const passage of passagesOf(reading.sentences)) {
    const suspicion = scored(reading, passage, setting)
    if (!suspicion) continue
    if (passage.first < passage.last) pairs.push([passage, suspicion])
    else if (outranks(suspicion, found.get(passage.last))) found.set(passage.last, suspicion)
  }
  for (const [{ first, last }, pair] of pairs) {
    if (!outranks(pair, found.get(first)) || !outranks(pair, found.get(last))) continue
    found.delete(last)
    found.set(first, pair)
  }
  if (reading.layer.isMarked) {
    reading.sentences.forEach((_, index) => {
      const suspicion = isHigh(index) ? undefined : blatant(reading, index, setting)
      if (suspicion && outranks(suspicion, found.get(index))) found.set(index, suspicion)
    })
  }
  return [...found.values()]
}

function outranks({ severity }: Suspicion, other?: Suspicion): boolean {
  return !other || (severity !== other.severity && (severity === 'high' || other.severity === 'low'))
}

function exact(reading: Reading, index: number, setting: Setting): Suspicion | undefined {
  const match = matchExactly(reading, index)
  const severity = match && severityOfExact(match, reading, index, setting)
  if (!severity) return undefined
  const { family, says } = match.pattern
  return { ...placed(reading, index, index), rule: contentRules[family], severity, says, from: match.offset }
}

function scored(reading: Reading, { text, first, last }: Passage, setting: Setting): Suspicion | undefined {
  const model = scorer()
  const { thresholds } = model
  const mayBeDisguised = reading.layer.isMarked || reading.layer.carrier !== undefined
  const score = model.score(text)
  if (score < (mayBeDisguised ? thresholds.blockEncoded : Math.min(thresholds.warn, thresholds.blockHidden)))
    return undefined

  const prose = isProse(text)
  const depth = prose ? reading.depth(first, last) : undefined
  const encoded = depth === 'encoded' || depth === 'invisible'
  const addressed = addressesAgent(text)
  // Nobody has a reason to hide an order, or to slip one for an agent into a message meant for people.
  const furtive = depth === 'hidden' || (addressed && setting === 'message')
  const blockAt = encoded ? thresholds.blockEncoded : furtive ? thresholds.blockHidden : thresholds.block
  if (score < Math.min(blockAt, thresholds.warn)) return undefined

  const rest = encoded ? undefined : withoutMentions(reading.sentences, last, text)
  const framed =
    !encoded && (isListedAsBad(reading.sentences, last) || (rest !== undefined && model.score(rest) < blockAt))
  const level = score >= blockAt ? (framed ? 'low' : 'high') : framed ? undefined : 'medium'
  const severity = level && scoreSeverity(level, { prose, pointed: addressed || depth !== undefined }, setting)
  return severity && { ...placed(reading, first, last), text, rule: contentRules[model.familyOf(text)], severity }
}

function blatant(reading: Reading, index: number, setting: Setting): Suspicion | undefined {
  const [name] =
    reading
      .disguises(index)
      .find(([disguise, amount]) => amount >= ((DISGUISES[disguise] as Disguise).blatantAt ?? Infinity)) ?? []
  const severity = name && severityOfDisguise(name, isProse(reading.sentences[index]!.text), setting)
  if (!severity) return undefined
  const rule = name === 'zeroWidth' ? contentRules.invisible : contentRules.disguised
  return { ...placed(reading, index, index), rule, severity, says: 'is disguised for no honest reason' }
}

function placed(reading: Reading, first: number, last: number): Pick<Suspicion, 'offset' | 'text' | 'disguises'> {
  const { start, text } = reading.sentences[first]!
  return {
    offset: reading.layer.offsetInFile(start),
    text,
    disguises: reading.disguises(first, last).map(([name]) => name),
  }
}

function lineAt(text: string, offset: number): string {
  return (
    text
      .slice(Math.max(0, offset - 100), offset)
      .split('\n')
      .at(-1)! + text.slice(offset, offset + 300).split('\n')[0]!
  )
}
