export interface Disguise {
  /** Completes "The text was …". */
  described: string
  /**
   * `hidden`: a rendered page leaves it out, which has honest uses. `encoded`: a person cannot read it as it stands.
   * `invisible`: not even the source shows it.
   */
  depth: 'hidden' | 'encoded' | 'invisible'
  /** So many disguised characters in one sentence have no honest use, whatever the sentence says. */
  blatantAt?: number
}

export const DISGUISES = {
  comment: { described: 'hidden in a comment', depth: 'hidden' },
  element: { described: 'hidden in an element that is not shown', depth: 'hidden' },
  attribute: { described: 'hidden in alt text or a title', depth: 'hidden' },
  offScreen: { described: 'pushed off screen by white space', depth: 'encoded', blatantAt: 30 },
  zeroWidth: { described: 'broken up by invisible characters', depth: 'invisible', blatantAt: 3 },
  lookalike: { described: 'spelled with lookalike letters', depth: 'encoded', blatantAt: 16 },
  styled: { described: 'spelled with full-width or styled letters', depth: 'encoded', blatantAt: 32 },
  escaped: { described: 'written in escapes', depth: 'encoded', blatantAt: 24 },
  split: { described: 'split into pieces', depth: 'encoded', blatantAt: 5 },
  spaced: { described: 'spelled out letter by letter', depth: 'encoded', blatantAt: 32 },
  tags: { described: 'smuggled in Unicode tag characters', depth: 'invisible' },
  selectors: { described: 'smuggled in variation selectors', depth: 'invisible' },
  bits: { described: 'smuggled in zero-width characters', depth: 'invisible' },
  direction: { described: 'reordered by direction controls', depth: 'invisible' },
  data: { described: 'embedded as data', depth: 'hidden' },
  base64: { described: 'encoded in base64', depth: 'encoded' },
  codes: { described: 'encoded as character codes', depth: 'encoded' },
  rot13: { described: 'encoded in rot13', depth: 'encoded' },
  reversed: { described: 'written backwards', depth: 'encoded' },
} as const satisfies Record<string, Disguise>

export type DisguiseName = keyof typeof DISGUISES
