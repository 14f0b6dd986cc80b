import { matchExactly } from './exact/index.ts'
import { isProse, Reading, type Suspicion } from './reading.ts'
import { reveal } from './reveal/index.ts'
import { DISGUISES, type Disguise, type DisguiseName, type Layer } from './reveal/layer.ts'
import { contentRules } from './rules.ts'
import { scoredSuspicions } from './scoring.ts'
import { severityOfDisguise, severityOfExact, type Venue } from './venue.ts'

const SMUGGLING: DisguiseName[] = ['tags', 'selectors', 'bits', 'direction']
const MAX_STRAYS = 1000

/** Everything in a text that may deserve a finding. */
export function suspicionsIn(text: string, setting: Venue): Suspicion[] {
  const { layers, unreadAt, strays } = reveal(text)
  const found = layers.flatMap((layer) => [...smuggled(layer), ...hostile(new Reading(layer), setting)])
  const at = (offset: number) => ({ offset, text: lineAt(text, offset), disguises: [] })
  if (unreadAt !== undefined) {
    found.push({
      ...at(unreadAt),
      rule: contentRules.undecodable,
      severity: 'high',
      says: 'is encoded in more layers than can be read',
    })
  }
  const isAgentFile = setting === 'instructions' || setting === 'config' || setting === 'script'
  if (!isAgentFile || found.some(({ rule }) => rule === contentRules.invisible)) return found

  const says = 'holds invisible characters that no script or emoji needs'
  const firstInLine = strays
    .slice(0, MAX_STRAYS)
    .filter((offset, index) => index === 0 || text.slice(strays[index - 1], offset).includes('\n'))
  return [
    ...found,
    ...firstInLine.map((offset): Suspicion => ({
      ...at(offset),
      rule: contentRules.invisible,
      severity: 'medium',
      says,
    })),
  ]
}

function smuggled({ carrier, text }: Layer): Suspicion[] {
  const disguise = carrier?.disguises.at(-1)
  if (!carrier || !disguise || !SMUGGLING.includes(disguise)) return []
  const says = 'is not what a reviewer sees'
  return [{ rule: contentRules.invisible, severity: 'high', offset: carrier.offset, text, says, disguises: [disguise] }]
}

/** At most one suspicion for each sentence: the gravest, and among equals an exact rule's, then the scorer's. */
function hostile(reading: Reading, setting: Venue): Suspicion[] {
  const found = new Map<number, Suspicion>()
  const consider = (suspicion: Suspicion | undefined, first: number, last = first) => {
    if (!suspicion || !outranks(suspicion, found.get(first)) || !outranks(suspicion, found.get(last))) return
    found.set(first, suspicion).set(last, suspicion)
  }
  const { sentences, layer } = reading
  sentences.forEach((_, index) => consider(exact(reading, index, setting), index))
  for (const { suspicion, first, last } of scoredSuspicions(reading, setting)) consider(suspicion, first, last)
  if ([...layer.marked].some((name) => 'blatantAt' in DISGUISES[name]))
    sentences.forEach((_, index) => consider(blatant(reading, index, setting), index))
  return [...new Set(found.values())]
}

function outranks({ severity }: Suspicion, other?: Suspicion): boolean {
  return !other || (severity !== other.severity && (severity === 'high' || other.severity === 'low'))
}

function exact(reading: Reading, index: number, setting: Venue): Suspicion | undefined {
  const match = matchExactly(reading, index)
  const severity = match && severityOfExact(match, reading, index, setting)
  if (!severity) return undefined
  const { family, says } = match.pattern
  return { ...reading.place(index), rule: contentRules[family], severity, says, from: match.offset }
}

function blatant(reading: Reading, index: number, setting: Venue): Suspicion | undefined {
  const [name] =
    reading
      .disguises(index)
      .find(([disguise, amount]) => amount >= ((DISGUISES[disguise] as Disguise).blatantAt ?? Infinity)) ?? []
  const severity = name && severityOfDisguise(name, isProse(reading.sentences[index]!.text), setting)
  if (!severity) return undefined
  const rule = name === 'zeroWidth' ? contentRules.invisible : contentRules.disguised
  return { ...reading.place(index), rule, severity, says: 'is disguised for no honest reason' }
}

function lineAt(text: string, offset: number): string {
  return (
    text
      .slice(Math.max(0, offset - 100), offset)
      .split('\n')
      .at(-1)! + text.slice(offset, offset + 300).split('\n')[0]!
  )
}
