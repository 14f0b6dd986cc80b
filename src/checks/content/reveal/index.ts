import { encodedPayloads } from './encodings.ts'
import { dropInvisible, invisiblePayloads, mayHoldInvisible, strayInvisible } from './invisible.ts'
import { Layer, type Payload } from './layer.ts'
import { foldLookalikes, foldStyled } from './letters.ts'
import { hiddenMarkup, offScreenText } from './markup.ts'
import { decodeEscapes, joinedLists, joinedVariables, joinPieces, joinSpacedLetters } from './spelling.ts'

export interface Revealed {
  /** The text itself as an agent would read it, then every payload decoded from it. */
  layers: Layer[]
  /** Where the budget ran out with something still to decode. That is a finding, or nesting would be a way round. */
  unreadAt?: number
  /** Where invisible characters stand that carry nothing readable and serve nothing. */
  strays: number[]
}

/** Rounds of rewriting one layer, and how many times the text's size its payloads may add up to. */
const MAX_ROUNDS = 8
const MAX_GROWTH = 6
/** Opening a payload takes about as long as reading so many characters. */
const PAYLOAD_COST = 150

export function reveal(text: string): Revealed {
  const layers = [new Layer(text)]
  const strays = mayHoldInvisible(layers[0]!) ? strayInvisible(text) : []
  let budget = (text.length + 1000) * MAX_GROWTH
  let unreadAt: number | undefined
  for (const layer of layers) {
    const { payloads, settled } = undisguise(layer)
    if (!settled) unreadAt ??= layer.offsetInFile(0)
    for (const payload of payloads) {
      budget -= payload.text.length + PAYLOAD_COST
      if (budget >= 0) layers.push(payload)
      else unreadAt ??= payload.offsetInFile(0)
    }
  }
  return { layers, unreadAt, strays }
}

/** Rewrites a layer until it reads plainly, and opens the payloads in it. */
function undisguise(layer: Layer): { payloads: Layer[]; settled: boolean } {
  const payloads: Layer[] = []
  const open = (found: Payload[]) => found.forEach((payload) => payloads.push(layer.open(payload)))
  for (const span of [...hiddenMarkup(layer.text), ...offScreenText(layer.text)]) layer.mark(span, span.disguise)

  let settled = false
  for (let round = 0; round < MAX_ROUNDS && !settled; round++) {
    if (mayHoldInvisible(layer)) {
      // After the first round they were written as escapes, in plain sight, and are judged like any other encoding.
      const found = invisiblePayloads(layer.text)
      open(round === 0 ? found : found.map((payload) => ({ ...payload, disguise: 'codes' })))
      dropInvisible(layer, round === 0 ? 'zeroWidth' : 'escaped')
    }
    foldStyled(layer)
    const unspaced = joinSpacedLetters(layer)
    foldLookalikes(layer)
    settled = ![unspaced, decodeEscapes(layer), joinPieces(layer)].includes(true)
  }
  open([...joinedLists(layer.text), ...joinedVariables(layer.text)])
  open(encodedPayloads(layer.text, layer.carrier?.disguises.at(-1)))
  return { payloads, settled }
}
