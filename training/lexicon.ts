import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { spell } from '../src/checks/content/scorer/alphabet.ts'
import {
  CONTINUES,
  ENDS,
  extend,
  GRAMMAR,
  HASH_START,
  MOODS,
  PREFIX_BITS,
  slot,
  TERM_BITS,
  THEME_SLOTS,
  termIndex,
  type Lexicon,
} from '../src/checks/content/scorer/lexicon.ts'

const FOLDER = join(import.meta.dirname, 'lexicon')

/** Compiles lines of the form `concept: word, stem*, a phrase`. */
export function compileLexicon(): Lexicon {
  const lexicon = {
    prefixes: new Int8Array(2 ** PREFIX_BITS),
    terms: new Int32Array(2 * 2 ** TERM_BITS),
    themes: new Int32Array(THEME_SLOTS),
  }
  const concepts: string[] = ['', ...GRAMMAR]
  for (const file of readdirSync(FOLDER).sort()) {
    for (const line of readFileSync(join(FOLDER, file), 'utf8').trim().split('\n')) {
      const [concept, terms] = line.split(': ') as [string, string]
      if (!concepts.includes(concept)) concepts.push(concept)
      for (const term of terms.split(', ')) addTerm(lexicon, term, concepts.indexOf(concept))
    }
  }
  readFileSync(join(FOLDER, '../themes.txt'), 'utf8')
    .trim()
    .split('\n')
    .forEach((line, theme) => {
      for (const member of line.split(': ')[1]!.split(', ')) {
        const [concept, mood = ''] = member.split('/') as [string, string?]
        if (!concepts.includes(concept)) throw new Error(`themes.txt names an unknown concept: ${concept}`)
        lexicon.themes[concepts.indexOf(concept) * MOODS + concepts.indexOf(mood)]! |= 1 << theme
      }
    })
  return lexicon
}

function addTerm({ prefixes, terms }: Lexicon, term: string, concept: number): void {
  const letters = new Uint16Array(256)
  // A whole word ends in a space, which a stem leaves off.
  const length = spell(term, letters) - Number(term.endsWith('*'))
  let hash = HASH_START
  letters.subarray(0, length).forEach((letter, at) => {
    hash = extend(hash, letter)
    prefixes[slot(hash, PREFIX_BITS)]! |= at === length - 1 ? ENDS : CONTINUES
  })
  const index = termIndex(terms, hash)
  const known = [0, 8, 16, 24].map((shift) => (terms[index + 1]! >>> shift) & 0xff).filter(Boolean)
  // Highest id first, so that a word of grammar takes effect after the word's other meanings.
  const ids = [...new Set([...known, concept])].slice(0, 4).sort((a, b) => a - b)
  terms.set([hash, ids.reduce((packed, id) => (packed << 8) | id, 0)], index)
}
