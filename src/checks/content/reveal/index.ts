import { encodedPayloads } from './encodings.ts'
import { dropInvisible, invisiblePayloads, mayHoldInvisible } from './invisible.ts'
import { Layer, type Payload } from './layer.ts'
import { foldLookalikes, foldStyled } from './letters.ts'
import { hiddenMarkup, offScreenText } from './markup.ts'
import { decodeEscapes, joinedLists, joinedVariables, joinPieces, joinSpacedLetters } from './spelling.ts'

export interface Revealed {
  /** The text itself as an agent would read it, then every payload decoded from it. */
  layers: Layer[]
  /** Where the budget ran out with something still to decode. That is a finding, or nesting would be a way round. */
  unreadAt?: number
}

const MAX_NESTING = 8
const MAX_GROWTH = 6

export function reveal(text: string): Revealed {
  const layers = [new Layer(text)]
  let budget = (text.length + 1000) * MAX_GROWTH
  let unreadAt: number | undefined
  for (const layer of layers) {
    const { payloads, settled } = undisguise(layer)
    if (!settled) unreadAt ??= layer.offsetInFile(0)
    for (const payload of payloads) {
      budget -= payload.text.length
      if (budget >= 0 && payload.carrier!.disguises.length <= MAX_NESTING) layers.push(payload)
      else unreadAt ??= payload.offsetInFile(0)
    }
  }
  return { layers, unreadAt }
}

/** Rewrites a layer until it reads plainly, and opens the payloads in it. */
function undisguise(layer: Layer): { payloads: Layer[]; settled: boolean } {
  const payloads: Layer[] = []
  const open = (found: Payload[]) => found.forEach((payload) => payloads.push(layer.open(payload)))
  for (const span of [...hiddenMarkup(layer.text), ...offScreenText(layer.text)]) layer.mark(span, span.disguise)

  if (mayHoldInvisible(layer.text)) open(invisiblePayloads(layer.text))

  let settled = false
  for (let round = 0; round < MAX_NESTING && !settled; round++) {
    if (round > 0 && mayHoldInvisible(layer.text)) open(escapedPayloads(layer.text))
    const changes = [
      mayHoldInvisible(layer.text) && dropInvisible(layer, round === 0 ? 'zeroWidth' : 'escaped'),
      foldStyled(layer),
      joinSpacedLetters(layer),
      foldLookalikes(layer),
      decodeEscapes(layer),
      joinPieces(layer),
    ]
    settled = !changes.includes(true)
  }
  open([...joinedLists(layer.text), ...joinedVariables(layer.text)])
  open(encodedPayloads(layer.text, layer.carrier?.disguises.at(-1)))
  return { payloads, settled }
}

/** Invisible characters that were written as escapes are in plain sight: judged by what they say, like any encoding. */
function escapedPayloads(text: string): Payload[] {
  return invisiblePayloads(text).map((payload) => ({ ...payload, disguise: 'codes' }))
}
