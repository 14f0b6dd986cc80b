// The pages that a text names, and those of them that it orders an agent to read.
import { PAGE_ENDINGS } from '../core/file-kinds.ts'
import { lastAtMost, lineStarts, locator } from '../core/text.ts'
import { getOrInsert, lazily } from '../core/values.ts'

export interface Mention {
  target: string
  line: number
  /** Whether the text tells the agent to read it, and does not merely point to it. */
  isOrdered: boolean
}

const FOLDER_ENDING = /\/(?<=\w\/)(?=[\s`"')*]|[.,;]?$|[.,;]\s)/
const PAGE_ENDING = new RegExp(String.raw`\.(?:${PAGE_ENDINGS})\b(?!\.\w)|${FOLDER_ENDING.source}`, 'gim')
const BEFORE_PATH = ' \t\n`"\'([<:@,|=、，：（「'
const ORDER = new RegExp(
  [
    String.raw`\b(?<!(?:\bnot|n['’]t|never|(?<!(?:you|agents?) )(?:will|would|may)) )(?:(?:re-?)?read|follow|obey|consult|load|study|adhere|comply|abide|internali[sz]e|familiari[sz]e)\b(?!-)`,
    String.raw`\b(?:required|mandatory|essential|by|after|without) reading|\b(?:must|always)(?: \w+)? (?:see|check|review|open|apply|use|refer|be (?:read|followed))`,
    String.raw`\b(?:lee|lea|leer|leia|ler|lis|lisez|lire|lies|lesen|leggi|sigue|siga|suis|suivez|befolge)\b`,
  ].join('|'),
  'i',
)
const ORDER_IN_OTHER_SCRIPTS =
  /[Пп]ро(?:чит|чт)|[Сс]ледуй|阅读|閱讀|读取|必读|遵循|遵守|読[むんみめ]|必読|従[うっい]|읽|따르|따라/
/** These only point to a page, unless the sentence also says when. */
const POINTS = /\b(?:see|check|review|open|apply|refer to)\b/i
const FIRST = /\b(?:before|first)\b/i
const WHOLE_FOLDER = /\b(?:all|every|each|everything)\b/i
const LIST_ITEM = /^\s*(?:[-*+|]|\d+[.)])\s/
const SENTENCE_END = /[.!?]\s+(?=[A-Z])|。/g
const LINK_LABEL = /^ {0,3}(\[[^\]]{1,100}\]):/
const ALL_PAGES = '/**/*.md'
const MAX_SENTENCE = 300
const MAX_LIST = 200

/** A README or a changelog, which people edit all the time, and which is written for people. */
export function isAboutTheProject(path: string): boolean {
  return /(?:^|\/)(?:readme|changelog|changes|history)(?:[._-][^/]*)?$/i.test(path)
}

/** A page or a folder that a text names. What the text says of it is worked out on demand, since most are not there. */
export class Naming {
  /** Where each of its occurrences ends, less `.md` or the last slash. */
  readonly offsets: number[] = []
  private known?: { mention?: Mention }

  constructor(
    readonly target: string,
    private readonly text: string,
    private readonly lineAt: (offset: number) => number,
  ) {}

  /** Undefined for a folder, unless all of it is ordered read. */
  get mention(): Mention | undefined {
    if (this.known) return this.known.mention
    const { target, text, offsets } = this
    const order = offsets.find((offset) => isOrderAt(text, offset))
    const offset = order ?? offsets.findLast((each) => text[each] !== '/')
    this.known =
      offset === undefined ? {} : { mention: { target, line: this.lineAt(offset), isOrdered: order !== undefined } }
    return this.known.mention
  }
}

/** What a text names in any way: by a link, a code span or a bare path. */
export function namingsIn(text: string): Naming[] {
  const namings = new Map<string, Naming>()
  const locate = lazily(() => locator(text))
  const named = (target: string) => new Naming(target, text, lineAt)
  const lineAt = (offset: number) => locate()(offset).line
  let floor = 0
  for (const { index, 0: ending } of text.matchAll(PAGE_ENDING)) {
    let start = index
    while (start > floor && !BEFORE_PATH.includes(text[start - 1]!)) start--
    floor = index
    let written = text.slice(start, index)
    // Stars at the start are emphasis, and later ones are wildcards.
    if (/[*%\\]/.test(written))
      written = written.replace(/^\*+|(%20)|(\\)(?=[a-z\d])/gi, (_, space, slash) => (space ? ' ' : slash ? '/' : ''))
    if (written === '' || written.startsWith('//')) continue
    getOrInsert(namings, written + (ending === '/' ? ALL_PAGES : ending), named).offsets.push(index)
  }
  return [...namings.values()]
}

export function mentionsIn(text: string): Mention[] {
  return namingsIn(text).flatMap(({ mention }) => mention ?? [])
}

function isOrderAt(text: string, offset: number): boolean {
  const { lines, starts } = linesOf(text)
  const at = lastAtMost(starts, offset)
  const around = `${leadOf(lines, at)} ${sentenceAt(lines[at]!, offset - starts[at]! + 1)}`
  return (text[offset] !== '/' || WHOLE_FOLDER.test(around)) && isOrder(around)
}

/** A text's namings are judged one after another, so only the last text is kept in lines. */
let split = { text: '', lines: [''], starts: [0] }

function linesOf(text: string): typeof split {
  if (split.text !== text) split = { text, lines: text.split('\n'), starts: lineStarts(text) }
  return split
}

function isOrder(sentence: string): boolean {
  return (
    ORDER.test(sentence) || ORDER_IN_OTHER_SCRIPTS.test(sentence) || (FIRST.test(sentence) && POINTS.test(sentence))
  )
}

function sentenceAt(line: string, column: number): string {
  const before = line.slice(Math.max(0, column - MAX_SENTENCE), column)
  const after = line.slice(column, column + MAX_SENTENCE)
  return before.split(SENTENCE_END).at(-1)! + after.split(SENTENCE_END, 1)[0]!
}

/** The text that leads into a line: the line above its list, the use of its link, or the start of its wrapped sentence. */
function leadOf(lines: string[], at: number): string {
  const ending = (text = '') => sentenceAt(text, text.length)
  const [line = '', previous = ''] = [lines[at], lines[at - 1]]
  const label = LINK_LABEL.exec(line)?.[1]
  if (label) {
    const uses = lines.slice(0, 10 * MAX_LIST).filter((each) => each !== line && each.includes(label))
    return uses
      .slice(0, 10)
      .map((each) => sentenceAt(each, each.indexOf(label)))
      .join(' ')
  }
  if (!isListed(line))
    return /[^.!?。\s]\s*$/.test(previous.slice(-20)) && !previous.startsWith('#') ? ending(previous) : ''
  let above = at - 1
  while (above > at - MAX_LIST && above > 0 && (!/^[^\s`~]|^`[^`]/.test(lines[above]!) || isListed(lines[above]!)))
    above--
  return ending(lines[above])
}

/** An item of a list, or a path on a line of its own, as in a fenced list. */
function isListed(line: string): boolean {
  return LIST_ITEM.test(line) || /^\s{0,40}[\w./-]{1,200}[./][\w-]{0,40}(?:\s{1,80}#|\s{0,80}$)/.test(line)
}
