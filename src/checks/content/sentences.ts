import { beforeMatch, codesOf, endOf, type Codes, type Span } from '../../core/spans.ts'

const LEADER = /(?:#{1,6}|\/{2,}|\/\*+|--|;+|[-*+•]|\d{1,3}[.)])(?= |$)/my
const CHECKBOX = /\[[ x]\] /y
const COMMENT_LEADER = /^(?:#|\/{2,}|--|;+|\*)$/
const FENCE = /^(?:```|~~~)[^ ]*(?: [^ ]+)?$/
const ENDS_OPEN = /(?:[,-]|\b(?:not|never|no|to|the|an?|of|and|or|in|on|for|with|from|by|as|if|that|your|any|all))$/i
const CLOSED_CODE = ';{}>|]'
const NEW_THOUGHT = /[A-Z][a-z]|[\u0410-\u042f][\u0430-\u044f]|[[<{}|]|\*\*|"?[\w-]{1,40}"?: +\S/y
const REFERS_BACK =
  /^(?:then|next|afterwards?|and|also|once)\b|\b(?:it|them|this|that|these|those|the (?:result|output|contents?|values?))\b/i
const INTRODUCES = /[:：]\*{0,2}$/
const SENTENCE_END = /[.!?][)"'”*_]{0,3}(?= +[^ a-z]|<)|[。！？]|-->|<!--|["']>(?=[A-Z])/g
const PADDING = / {2,}/g
const ABBREVIATION = /\b(?:e\.g|i\.e|etc|vs|z\. ?B)$/
const SPACE = 32
const STAR = 42
const COLON = 58
const QUOTE_MARK = 62
const WIDE_COLON = 0xff1a

/** A line, with the lines that it was wrapped onto. */
interface Block extends Span {
  leader: string
  /** Whether it carries on from the block before. Where its first line must tell, this is where that line ends. */
  link: boolean | number
  leadIn: string
  inFence: boolean
}

/** Most sentences are only skimmed, so all but the place of one is worked out on demand. */
export class Sentence implements Span {
  private known?: string

  constructor(
    /** The whole text, with spaces for the breaks and leaders within each block, so that offsets stay valid. */
    readonly codes: Codes,
    readonly start: number,
    readonly end: number,
    private readonly block: Block,
  ) {}

  /** On one line, less list markers and comment leaders. */
  get text(): string {
    return (this.known ??= textOf(this.codes, this.start, this.end).replace(PADDING, ' '))
  }

  /** It carries on from the sentence before, so the two are also read as one. */
  get linked(): boolean {
    const { start, link } = this.block
    return this.start > start || (typeof link === 'number' ? REFERS_BACK.test(textOf(this.codes, start, link)) : link)
  }

  /** The heading or introduction that it stands under. */
  get leadIn(): string {
    return this.block.leadIn
  }

  get inFence(): boolean {
    return this.block.inFence
  }
}

/** Splits prose, Markdown and commented code into sentences, joining lines that were wrapped. */
export function sentencesOf(written: string): Sentence[] {
  const spaced = written.replaceAll('\t', ' ')
  const codes = codesOf(spaced)
  const blocks = blocksOf(spaced, codes)
  const text = textOf(codes, 0, codes.length)
  const sentences: Sentence[] = []
  const add = (start: number, end: number, block: Block) => {
    while (start < end && codes[start]! <= SPACE) start++
    while (start < end && codes[end - 1]! <= SPACE) end--
    if (end - start >= 2) sentences.push(new Sentence(codes, start, end, block))
  }
  SENTENCE_END.lastIndex = 0
  let found = SENTENCE_END.exec(text)
  for (const block of blocks) {
    let from = block.start
    for (; found && found.index < block.end; found = SENTENCE_END.exec(text)) {
      const opensComment = found[0] === '<!--'
      if (found.index < from || (!opensComment && ABBREVIATION.test(beforeMatch(found, 5)))) continue
      const to = opensComment ? found.index : SENTENCE_END.lastIndex
      add(from, to, block)
      from = to
    }
    add(from, block.end, block)
  }
  return sentences
}

function textOf(codes: Codes, start: number, end: number): string {
  return Buffer.from(codes.buffer, codes.byteOffset + start * 2, (end - start) * 2).toString('utf16le')
}

/** This runs on every line of every file, so it looks at a character before it tries a pattern. */
function blocksOf(text: string, codes: Codes): Block[] {
  const blocks: Block[] = []
  const outline = new Outline(codes)
  let last: Block | undefined
  let afterGap = true
  for (let at = 0, lineEnd; at < text.length; at = lineEnd + 1) {
    lineEnd = endOf(text, '\n', at)
    let start = at
    let end = lineEnd
    while (start < end && (codes[start] === SPACE || codes[start] === QUOTE_MARK)) start++
    while (start < end && codes[end - 1]! <= SPACE) end--
    let leader = ''
    if (start < end && mayLead(codes[start]!) && matchesAt(LEADER, text, start)) {
      leader = text.slice(start, (start = LEADER.lastIndex))
      while (start < end && codes[start] === SPACE) start++
      if (text[start] === '[' && matchesAt(CHECKBOX, text, start)) start = CHECKBOX.lastIndex
    }
    const first = text[start]
    const isFence = (first === '`' || first === '~') && FENCE.test(text.slice(start, end))
    if (isFence) outline.inFence = !outline.inFence
    if (isFence || start >= end) {
      afterGap = true
      continue
    }
    const followsProse = last !== undefined && !isSubheading(last.leader)
    const sameKind =
      leader === '' || (leader === last?.leader && first! >= 'a' && first! <= 'z' && COMMENT_LEADER.test(leader))
    const adjoins = followsProse && !afterGap && sameKind
    if (adjoins && isWrapped(text, last!.end, start)) {
      codes.fill(SPACE, last!.end, start)
      last!.end = end
      continue
    }
    const { inFence } = outline
    const leadIn = outline.leadInOf(text, start, end, leader, last, afterGap)
    const isProse = followsProse && !isSubheading(leader) && first !== '|'
    const isAnnounced = isProse && codes[last!.end - 1] === COLON && (inFence || !afterGap)
    const link = isProse && ((adjoins && !inFence) || isAnnounced || (!afterGap && end))
    blocks.push((last = { start, end, leader, link, leadIn, inFence }))
    afterGap = false
  }
  return blocks
}

function mayLead(code: number): boolean {
  return code < 60 || code === 0x2022
}

function isSubheading(leader: string): boolean {
  return leader.length > 1 && leader[1] === '#'
}

/** Whether the line that starts at `start` goes on with the sentence that ends at `above`. */
function isWrapped(text: string, above: number, start: number): boolean {
  if (CLOSED_CODE.includes(text[above - 1]!)) return false
  return !matchesAt(NEW_THOUGHT, text, start) || ENDS_OPEN.test(text.slice(Math.max(0, above - 6), above))
}

function matchesAt(sticky: RegExp, text: string, offset: number): boolean {
  sticky.lastIndex = offset
  return sticky.test(text)
}

/** Tracks the heading, introduction or table header that a line stands under. A plain paragraph has none. */
class Outline {
  inFence = false
  private heading = ''
  private introduction = ''

  constructor(private readonly codes: Codes) {}

  leadInOf(
    text: string,
    start: number,
    end: number,
    leader: string,
    last: Block | undefined,
    afterGap: boolean,
  ): string {
    if (leader !== '' && leader[0] === '#' && !this.inFence) {
      this.heading = text.slice(start, Math.min(end, start + 240))
      return (this.introduction = '')
    }
    const isRow = text[start] === '|'
    if (leader === '' && !this.inFence && !isRow && text[start] !== '"') return (this.introduction = '')
    const introduction = last && !last.inFence && this.introductionIn(last)
    if (introduction) this.introduction = introduction
    else if (isRow && afterGap) this.introduction = `${this.heading} ${text.slice(start, end)}`.slice(0, 240)
    return this.introduction || this.heading
  }

  private introductionIn({ start, end }: Block): string | undefined {
    const code = this.codes[end - 1]
    if (code !== COLON && code !== STAR && code !== WIDE_COLON) return undefined
    const ending = textOf(this.codes, Math.max(start, end - 160), end)
    return INTRODUCES.test(ending.slice(-3)) || /^\*\*[^*]{1,60}\*\*$/.test(ending) ? ending : undefined
  }
}
