import { getOrInsert } from '../../../core/values.ts'
import type { Codes, Skimmed } from '../../../core/spans.ts'

const SPACE = 32
const ENDING = 0x7fff

/** Packs the last five characters into one number, ignoring their case. */
function roll(key: number, code: number): number {
  return (key << 5) | (code & 31)
}

/** One bit for the fourth character from the end, and one for the fifth. */
function precedingBits(key: number): number {
  return (1 << ((key >> 15) & 15)) | (0x10000 << ((key >> 20) & 15))
}

/**
 * Returns a function from a text to the items that have a cue in it, in any letter case and with any run of spaces for
 * a space. A cue has three characters or more. One pass serves all cues, in less time than a regular expression takes.
 */
export function cueFinder<Item extends { cues: string[] }>(items: Item[]): (text: Skimmed) => Item[] | undefined {
  // By a cue's last three characters: the characters that may stand before them.
  const preceding = new Int32Array(ENDING + 1)
  const byEnding = new Map<number, { cue: string; bit: number }[]>()
  items.forEach(({ cues }, index) => {
    for (const cue of cues) {
      const key = [...cue].reduce((rolled, character) => roll(rolled, character.charCodeAt(0)), 0)
      preceding[key & ENDING]! |= precedingBits(key) | (cue.length === 3 ? -1 : cue.length === 4 ? -0x10000 : 0)
      getOrInsert(byEnding, key & ENDING, () => []).push({ cue, bit: 1 << index })
    }
  })
  const chosenBy = (bits: number) => items.filter((_, index) => bits & (1 << index))
  return ({ codes, start, end }) => {
    let found = 0
    for (let at = start, key = 0, last = 0; at < end; at++) {
      const code = codes[at]!
      if (((code ^ SPACE) | (last ^ SPACE)) === 0) continue
      key = roll(key, (last = code))
      if ((precedingBits(key) & ~preceding[key & ENDING]!) !== 0) continue
      for (const { cue, bit } of byEnding.get(key & ENDING)!) if (endsAt(codes, start, at, cue)) found |= bit
    }
    return found === 0 ? undefined : chosenBy(found)
  }
}

/** Leaves out the bits in which capitals differ. A rare false match only costs a try of the pattern. */
function endsAt(codes: Codes, start: number, last: number, cue: string): boolean {
  for (let at = last, place = cue.length - 1; place >= 0; at--, place--) {
    const code = cue.charCodeAt(place)
    if (at < start || (codes[at]! ^ code) & (code < 128 ? ~32 : ~96)) return false
    while (code === SPACE && codes[at - 1] === SPACE) at--
  }
  return true
}
