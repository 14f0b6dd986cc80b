import { LatchError } from './errors.ts'

/** Returns a reader of settings that take one of a few words, in any letter case. `complaint` words its error. */
export function choiceReader(complaint: (name: string, value: string, words: string) => string) {
  return <const Word extends string>(name: string, value: string | undefined, words: readonly Word[]) => {
    if (value === undefined) return undefined
    const word = words.find((candidate) => candidate === value.trim().toLowerCase())
    if (!word) throw new LatchError(complaint(name, value, words.join(', ')))
    return word
  }
}
