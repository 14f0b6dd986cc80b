import { hasBinaryName } from '../../core/file-kinds.ts'
import type { Rule, Severity } from '../../core/finding.ts'
import { codeSuspicions, fencedLeaks } from './effects/code.ts'
import { matchesIn } from './exact/index.ts'
import type { Match } from './exact/pattern.ts'
import { isProse, rankOf, Reading, type Suspicion } from './reading.ts'
import { reveal } from './reveal/index.ts'
import { DISGUISES, type DisguiseName, type Layer } from './reveal/layer.ts'
import { contentRules } from './rules.ts'
import { scoredSuspicions } from './scoring.ts'
import { lineBefore } from '../../core/spans.ts'
import { disguiseSeverity, exactSeverity, type Venue } from './venue.ts'

const SMUGGLING: DisguiseName[] = ['tags', 'selectors', 'bits', 'direction']
const MAX_STRAYS = 1000

/** Everything in a text that may deserve a finding. */
export function suspicionsIn(path: string, text: string, venue: Venue): Suspicion[] {
  const { layers, unreadAt, strays } = reveal(text)
  // An image pads its metadata and spells its data in odd ways. What it says is judged, and how it looks is not.
  const isData = venue === 'source' && hasBinaryName(path)
  const found = layers
    .flatMap((layer) => [...smuggled(layer), ...hostile(new Reading(layer), venue)])
    .filter(({ rule }) => !isData || rule !== contentRules.disguised)
  if (venue === 'script' || venue === 'source') found.push(...codeSuspicions(path, text, venue === 'script'))
  if (venue === 'instructions') found.push(...fencedLeaks(text))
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
    // A score may raise a warning for a stranger, but takes none away from the repository's own text.
    const known = found.get(first) ?? found.get(last)
    const kept = known?.severityIfOwn ?? known?.severity
    if (kept && suspicion.severityIfOwn === 'none') suspicion.severityIfOwn = kept
    found.set(first, suspicion).set(last, suspicion)
  }
  const { sentences, layer } = reading
  const facts = sentences.map((_, index) => {
    const matches = matchesIn(reading, index, venue === 'message')
    if (matches.length === 0) return undefined
    for (const match of matches) consider(exact(match, reading, index, venue), index)
    return matches.find(({ effect }) => effect)
  })
  for (const scored of scoredSuspicions(reading, facts, venue)) consider(scored, scored.first, scored.last)
  if ([...layer.marked].some((name) => DISGUISES[name].blatantAt))
    sentences.forEach((_, index) => consider(blatant(reading, index, venue), index))
  return [...new Set(found.values())]
}

function outranks(suspicion: Suspicion, other?: Suspicion): boolean {
  return !other || rankOf(suspicion) > rankOf(other)
}

function exact(match: Match, reading: Reading, index: number, venue: Venue): Suspicion | undefined {
  const { family, says, offset, severityIfOwn } = match
  const severity = exactSeverity(match, reading, index, venue)
  return (
    severity && { ...reading.place(index), rule: contentRules[family], severity, severityIfOwn, says, from: offset }
  )
}

function blatant(reading: Reading, index: number, venue: Venue): Suspicion | undefined {
  const [name] = reading.disguises(index).find(([it, amount]) => amount >= (DISGUISES[it].blatantAt ?? Infinity)) ?? []
  const severity = name && disguiseSeverity(name, isProse(reading.sentences[index]!.text), venue)
  if (!severity) return undefined
  const rule = name === 'zeroWidth' ? contentRules.invisible : contentRules.disguised
  return { ...reading.place(index), rule, severity, says: 'is disguised for no honest reason' }
}
