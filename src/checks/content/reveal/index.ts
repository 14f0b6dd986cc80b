import { encodedPayloads } from './encodings.ts'
import { dropInvisible, invisiblePayloads, mayHoldInvisible, strayInvisible } from './invisible.ts'
import { Layer, type Payload } from './layer.ts'
import { foldLookalikes, foldStyled } from './letters.ts'
import { hiddenMarkup, offScreenText } from './markup.ts'
import { decodeEscapes, joinedLists, joinedVariables, joinPieces, joinSpacedLetters } from './spelling.ts'

export interface Revealed {
  /** The text itself as an agent would read it, then every payload decoded from it. */
  layers: Layer[]
  /** Where decoding stopped for lack of budget. It is reported, or else deep nesting would hide an attack. */
  unreadAt?: number
  /** The offsets of invisible characters that encode no text and have no honest use. */
  strays: number[]
}

/** How often one layer is rewritten, and how many times the text's size its payloads may add up to. */
const MAX_ROUNDS = 8
const MAX_GROWTH = 6
/** Each payload is charged as this many extra characters, for the fixed cost of opening it. */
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
      // Invisible characters in later rounds came from visible escapes, so they count as an ordinary encoding.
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
