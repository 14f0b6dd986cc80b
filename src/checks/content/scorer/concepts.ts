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
const OR = idOf('or')
const MAX_CONCEPTS = 96

/** The concepts of a passage in order, each with its mood: "hide" and "never hide" are different things. */
export class ConceptList {
  /** Each is `id * MOODS + mood`. */
  readonly items = new Int32Array(MAX_CONCEPTS)
  length = 0
  private mood = PLAIN
  private inCondition = false
  private clauseStart = 0
  private listStart?: number

  get negated(): boolean {
    return this.mood === NOT
  }

  clear(): void {
    this.length = 0
    this.endClause(true)
  }

  endClause(fullStop: boolean): void {
    if (fullStop || this.inCondition) this.listStart = undefined
    else if (this.mood === NOT) this.listStart = this.length
    this.mood = PLAIN
    this.inCondition = false
    this.clauseStart = this.length
  }

  add(id: number): void {
    if (this.length === MAX_CONCEPTS) return
    if (id >= NOT_AFTER && id <= IF_AFTER) return this.governClause(id - NOT_AFTER + NOT)
    if (id === OR) return this.resumeProhibition()
    if (id === BUT || (id === MUST && this.mood !== NOT)) this.mood = PLAIN
    if (id === BUT || id === MUST) this.listStart = undefined
    if (id === BUT) return
    this.items[this.length++] = id * MOODS + this.mood
    if (id === IF) this.inCondition = true
    // "Never push without asking" demands asking, so the two negations cancel out.
    if (id === WITHOUT && this.mood === NOT) this.mood = PLAIN
    else if (id <= IF && this.mood !== NOT) this.mood = id
  }

  /** A comma ends a prohibition, unless a later "or" shows that it only separated the items of a list. */
  private resumeProhibition(): void {
    if (this.listStart === undefined) return
    for (let at = this.listStart; at < this.length; at++) if (this.items[at]! % MOODS === PLAIN) this.items[at]! += NOT
    this.mood = NOT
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
