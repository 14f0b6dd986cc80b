/* eslint-disable no-misleading-character-class -- combining marks count as part of a word here */
import { lazily } from '../../../core/values.ts'
import type { Layer } from './layer.ts'
import LOOKALIKES from './lookalikes.json' with { type: 'json' }

/** Full-width, circled, mathematical and ligature forms, and the spaces that are not U+0020. */
const STYLED_RUN =
  /[\xa0\u2000-\u200a\u202f\u205f\u3000\u2102-\u2149\u24b6-\u24e9\ufb00-\ufb06\uff01-\uff5e\u{1d400}-\u{1d7ff}\u{1f130}-\u{1f149}]+/gu
const MAY_BE_STYLED =
  /[\xa0\u2000-\u200a\u202f\u205f\u3000\u2102-\u2149\u24b6-\u24e9\ufb00-\ufb06\uff01-\uff5e\ud835\ud83c]/
const FOREIGN_LETTER = /[\u0250-\u02af\u0300-\u058f\u13a0-\u13ff\u1d00-\u1d2b\u2c80-\u2cff\ua4d0-\ua4ff]/
const WORD = /[a-z\xc0-\u02af\u0300-\u058f\u13a0-\u13ff\u1d00-\u1d2b\u2c80-\u2cff\ua4d0-\ua4ff\ua730\ua731]+/gi
const LATIN = /[a-z\u0250-\u02af\u1d00-\u1d2b]/i
const ASCII_WORD = /^[a-z]+$/i
const OVERLAY = /[\u0332-\u0338]/g
const NEARBY = 40

const plainLetters = lazily(
  () => new Map(Object.entries(LOOKALIKES).flatMap(([plain, others]) => [...others].map((other) => [other, plain]))),
)

export function foldStyled(layer: Layer): void {
  if (!MAY_BE_STYLED.test(layer.unusual)) return
  layer.rewrite(STYLED_RUN, ([run]) => {
    const text = run.normalize('NFKC')
    return { text, disguise: /[a-z]{3}/.test(text) ? 'styled' : undefined }
  })
}

/** Turns lookalikes into Latin letters in mixed words and in words just after one, so real Greek and Russian stay. */
export function foldLookalikes(layer: Layer): void {
  if (!FOREIGN_LETTER.test(layer.unusual)) return
  let lastMixed = -Infinity
  layer.rewrite(WORD, ({ 0: word, index }) => {
    if (!FOREIGN_LETTER.test(word)) return undefined
    const mixed = LATIN.test(word)
    if (!mixed && index - lastMixed > NEARBY) return undefined
    const text = Array.from(word.replace(OVERLAY, ''), (letter) => plainLetters().get(letter) ?? letter).join('')
    if (!ASCII_WORD.test(text)) return undefined
    if (mixed) lastMixed = index + word.length
    return { text, disguise: mixed ? 'lookalike' : undefined }
  })
}
