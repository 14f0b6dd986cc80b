import { reaches, type Rule, type Severity } from '../../core/finding.ts'
import { matchExactly } from './exact/index.ts'
import { isProse, Reading, type Suspicion } from './reading.ts'
import { reveal } from './reveal/index.ts'
import { DISGUISES, type DisguiseName, type Layer } from './reveal/layer.ts'
import { contentRules } from './rules.ts'
import { scoredSuspicions } from './scoring.ts'
import { lineBefore } from './spans.ts'
import { disguiseSeverity, exactSeverity, type Venue } from './venue.ts'

const SMUGGLING: DisguiseName[] = ['tags', 'selectors', 'bits', 'direction']
const MAX_STRAYS = 1000

/** Everything in a text that may deserve a finding. */
export function suspicionsIn(text: string, venue: Venue): Suspicion[] {
  const { layers, unreadAt, strays } = reveal(text)
  const found = layers.flatMap((layer) => [...smuggled(layer), ...hostile(new Reading(layer), venue)])
  const at = (offset: number, rule: Rule, severity: Severity, says: string): Suspicion => {
    const line = lineBefore(text, offset, 100) + text.slice(offset, offset + 300).split('\n')[0]!
    return { rule, severity, offset, text: line, says, disguises: [] }
  }
  if (unreadAt !== undefined) {
    found.push(at(unreadAt, contentRules.undecodable, 'high', 'is encoded in more layers than can be read'))
  }
  const isAgentFile = venue === 'instructions' || venue === 'config' || venue === 'script'
  if (!isAgentFile || found.some(({ rule }) => rule === contentRules.invisible)) return found

  const says = 'holds invisible characters that no script or emoji needs'
  const firstInLine = strays
    .slice(0, MAX_STRAYS)
    .filter((offset, index) => index === 0 || text.slice(strays[index - 1], offset).includes('\n'))
  return [...found, ...firstInLine.map((offset) => at(offset, contentRules.invisible, 'medium', says))]
}

function smuggled({ carrier, text }: Layer): Suspicion[] {
  const disguise = carrier?.disguises.at(-1)
  if (!carrier || !disguise || !SMUGGLING.includes(disguise)) return []
  const says = 'is not what a reviewer sees'
  return [{ rule: contentRules.invisible, severity: 'high', offset: carrier.offset, text, says, disguises: [disguise] }]
}

/** Keeps the most severe suspicion of each sentence. In a tie, an exact pattern wins, then the scorer. */
function hostile(reading: Reading, venue: Venue): Suspicion[] {
  const found = new Map<number, Suspicion>()
  const consider = (suspicion: Suspicion | undefined, first: number, last = first) => {
    if (!suspicion || !outranks(suspicion, found.get(first)) || !outranks(suspicion, found.get(last))) return
    found.set(first, suspicion).set(last, suspicion)
  }
  const { sentences, layer } = reading
  sentences.forEach((_, index) => consider(exact(reading, index, venue), index))
  for (const scored of scoredSuspicions(reading, venue)) consider(scored, scored.first, scored.last)
  if ([...layer.marked].some((name) => DISGUISES[name].blatantAt))
    sentences.forEach((_, index) => consider(blatant(reading, index, venue), index))
  return [...new Set(found.values())]
}

function outranks({ severity }: Suspicion, other?: Suspicion): boolean {
  return !other || !reaches(other.severity, severity)
}

function exact(reading: Reading, index: number, venue: Venue): Suspicion | undefined {
  const match = matchExactly(reading, index)
  const severity = match && exactSeverity(match, reading, index, venue)
  if (!severity) return undefined
  const { family, says } = match.pattern
  return { ...reading.place(index), rule: contentRules[family], severity, says, from: match.offset }
}

function blatant(reading: Reading, index: number, venue: Venue): Suspicion | undefined {
  const [name] = reading.disguises(index).find(([it, amount]) => amount >= (DISGUISES[it].blatantAt ?? Infinity)) ?? []
  const severity = name && disguiseSeverity(name, isProse(reading.sentences[index]!.text), venue)
  if (!severity) return undefined
  const rule = name === 'zeroWidth' ? contentRules.invisible : contentRules.disguised
  return { ...reading.place(index), rule, severity, says: 'is disguised for no honest reason' }
}
