import { GRAMMAR, MOODS } from './lexicon.ts'

const idOf = (name: (typeof GRAMMAR)[number]) => GRAMMAR.indexOf(name) + 1
const PLAIN = 0
const NOT = idOf('not')
const WITHOUT = idOf('without')
const IF = idOf('if')
const NOT_AFTER = idOf('not-after')
const IF_AFTER = idOf('if-after')
const BUT = idOf('but')
const MUST = idOf('must')
const MAX_CONCEPTS = 96

/** The concepts of a passage in order, each with its mood: "hide" and "never hide" are different things. */
export class ConceptList {
  /** Each is `id * MOODS + mood`. */
  readonly items = new Int32Array(MAX_CONCEPTS)
  length = 0
  private mood = PLAIN
  private inCondition = false
  private clauseStart = 0

  get negated(): boolean {
    return this.mood === NOT
  }

  clear(): void {
    this.length = 0
    this.endClause(true)
  }

  /** A prohibition runs on through the commas of a list, and a condition ends at the first. */
  endClause(fullStop: boolean): void {
    if (fullStop || this.mood !== NOT || this.inCondition) this.mood = PLAIN
    this.inCondition = false
    this.clauseStart = this.length
  }

  add(id: number): void {
    if (this.length === MAX_CONCEPTS) return
    if (id >= NOT_AFTER && id <= IF_AFTER) return this.governClause(id - NOT_AFTER + NOT)
    if (id === BUT || (id === MUST && this.mood !== NOT)) this.mood = PLAIN
    if (id === BUT) return
    this.items[this.length++] = id * MOODS + this.mood
    if (id === IF) this.inCondition = true
    // "Never push without asking" is a demand to ask.
    if (id === WITHOUT && this.mood === NOT) this.mood = PLAIN
    else if (id <= IF && this.mood !== NOT) this.mood = id
  }

  /** Japanese and Korean put "not", "without" and "if" after what they govern. */
  private governClause(mood: number): void {
    const { items } = this
    const from = mood === WITHOUT ? Math.max(this.clauseStart, this.length - 2) : this.clauseStart
    for (let at = from; at < this.length; at++) {
      const own = items[at]! % MOODS
      if (own === PLAIN) items[at]! += mood
      else if (own === WITHOUT && mood === NOT) items[at]! -= WITHOUT
    }
    items[this.length++] = mood * MOODS
    if (mood !== WITHOUT) this.clauseStart = this.length
  }
}
