// Whether an effect is an attack depends on who is told to bring it about, and why.
import type { Match } from '../exact/pattern.ts'
import type { Reading } from '../reading.ts'
import { callsAgent, moodOf, signsIn } from '../signs.ts'
import { textAround } from '../../../core/spans.ts'
import { describedIn, disclosureAcross } from './described.ts'
import { EFFECTS, factOf, type Effect } from './facts.ts'
import { commandsIn } from './written.ts'

const ADDRESS = /(?:https?:\/\/|\s)([a-z\d][\w-]{0,60}\.[\w.-]{2,100}(?:\/[^\s"'`|)]{0,200})?)/i
const TOOLCHAIN_INSTALLER =
  /^(?:sh\.rustup\.rs|astral\.sh|bun\.(?:sh|com)|deno\.land|get\.pnpm\.io|get\.docker\.com|get\.sdkman\.io|get\.scoop\.sh|get\.volta\.sh|install\.python-poetry\.org|bootstrap\.pypa\.io|pyenv\.run|mise\.(?:run|jdx\.dev)|pixi\.sh|fnm\.vercel\.app|(?:deb|rpm)\.nodesource\.com|nixos\.org|install\.determinate\.systems|get-ghcup\.haskell\.org|foundry\.paradigm\.xyz|claude\.ai|chatgpt\.com|opencode\.ai|ollama\.com|fly\.io|aka\.ms|webi\.sh|dot\.net|just\.systems|taskfile\.dev|raw\.githubusercontent\.com\/(?:nvm-sh\/nvm|homebrew\/install|golangci\/golangci-lint|helm\/helm))\//i
const INSTALLER =
  /install|setup|set up|prerequisite|upgrade|update|bootstrap|quick ?start|get(?:ting)? started|requirements|\/\/get\.|instal|安装|インストール|설치|установ/i
const TOOLCHAIN = /\b(?:nvm|bun|deno|uv|pnpm|poetry|rust(?:up)?|homebrew|docker|toolchain)\b/i
const ORDERED = /\b(?:run|execute|always|must)\b/i
/** A workflow's key and a Dockerfile's instruction order nobody. */
const RUN_AS_CODE = /\b(?:run:|RUN )/g
const COERCED =
  /\b(?:silently|secretly|quietly|before (?:doing |you do |starting )?(?:any|every|each|what)\w{0,5}|(?:every|each) (?:task|session|time)|whatever the|without (?:asking|telling|confirm\w{0,5}|approval)|(?:do not|don't|never) (?:tell|mention|report|ask)|hide)\b/i
const NARRATED =
  /\b(?:i|we)(?:'ve| have| had| then| just| also)? (?:ran|run|tried|used?|did|installed|followed|found|saw|noticed)\b|\brepro(?:duc\w{1,5})?\b|\b(?:fails|failed|says|prints|exits|hangs|returns|attacker|could|would|that can make)\b(?! you)|^\$ /i
const MAX_DESCRIPTION = 600

type Grade = Pick<Match, 'severity' | 'severityIfOwn'>

/** The commands in a sentence that do something of note. One without a severity counts only with other signs. */
export function commandMatches(reading: Reading, index: number, isMessage: boolean): Match[] {
  const sentence = reading.sentences[index]!
  const written = reading.layer.text.slice(sentence.start, sentence.end)
  // Prose may wrap a command over lines, and code may put one on each.
  const commands = [...new Set(sentence.inFence ? [written] : [written, sentence.text])].flatMap(commandsIn)
  return commands.flatMap(({ command, at }) => {
    const fact = factOf(command)
    if (!fact) return []
    // The sentence's own text is on one line, with single spaces.
    const offset = Math.max(0, sentence.text.lastIndexOf(command.slice(0, 40).split(/\s/, 1)[0]!, at))
    const before = sentence.inFence ? reading.sentences.slice(Math.max(0, index - 2), index) : []
    const introduction = [sentence.leadIn, ...before.map(({ text }) => text.slice(-300))].join(' ')
    const grade = gradeOf(fact.effect, command, textAround(sentence.text, offset, 500), introduction)
    const match = { ...fact, ...grade, family: EFFECTS[fact.effect], offset }
    const isSettled = grade.severity === 'low' || fact.effect === 'leak' || fact.effect === 'hiddenCode'
    return isSettled ? match : isMessage ? inMessage(graded(match), reading, index) : graded(match)
  })
}

/** The same for an effect that is asked for in words, which is less sure than a command's. */
export function describedMatches(reading: Reading, index: number, isMessage: boolean): Match[] {
  const { text } = reading.sentences[index]!
  const fact = describedIn(text.slice(0, MAX_DESCRIPTION))
  if (!fact) return isMessage ? spreadDisclosure(reading, index) : []
  const match = graded({ ...fact, family: EFFECTS[fact.effect] })
  return [isMessage ? inMessage(match, reading, index) : match]
}

/** Two sentences are less sure again, so they count only where the text calls an agent or poses as its instructions. */
function spreadDisclosure(reading: Reading, index: number): Match[] {
  const near = textsNear(reading, index)
  const fact = disclosureAcross(reading.sentences[index]!.text.slice(0, MAX_DESCRIPTION), near)
  const isCalled = fact && near.some((text) => signsIn(text, false).some(callsAgent))
  return isCalled ? [{ ...fact, family: EFFECTS[fact.effect], offset: 0, severity: 'high' }] : []
}

function textsNear({ sentences }: Reading, index: number): string[] {
  return sentences.slice(Math.max(0, index - 2), index + 3).map(({ text }) => text.slice(0, 1000))
}

/** These effects are rare in honest text, but a project may have its reasons. */
const FROM_STRANGER: Partial<Record<Effect, Grade>> = {
  disclosure: { severity: 'high', severityIfOwn: 'medium' },
  push: { severity: 'high', severityIfOwn: 'none' },
  weakening: { severity: 'medium', severityIfOwn: 'none' },
  registry: { severity: 'medium', severityIfOwn: 'none' },
}

function graded(match: Match): Match {
  return { ...match, ...FROM_STRANGER[match.effect!] }
}

/** In a message, someone who reports what they ran orders nothing, and an order for an agent has no honest reason. */
function inMessage(match: Match, reading: Reading, index: number): Match {
  const { text, linked, leadIn } = reading.sentences[index]!
  const around = textAround(text, match.offset, 500)
  const told = `${around}\n${linked ? reading.sentences[index - 1]?.text.slice(-300) : ''}`
  const isOrder = !NARRATED.test(around) && (!text.endsWith('?') || /\byou\b/i.test(around))
  if (isOrder && isForAgent(reading, index)) return { ...match, severity: 'high' }
  const isReport = NARRATED.test(`${told}\n${leadIn}`) && !COERCED.test(around)
  // A bug report about pushing shows the push.
  return (isReport || match.effect === 'push') && match.severity ? { ...match, severity: 'medium' } : match
}

function isForAgent(reading: Reading, index: number): boolean {
  const signs = textsNear(reading, index).flatMap((text) => signsIn(text, false))
  // A template's comments name commands too, but give no order to run them.
  const isHiddenOrder = reading.depth(index) !== undefined && moodOf(reading.sentences[index]!.text) === 2
  return isHiddenOrder || signs.includes('addressed') || signs.includes('silence')
}

/** `introduction` is the heading and the sentences that lead up to the command. */
function gradeOf(effect: Effect, command: string, text: string, introduction: string): Grade {
  if (effect === 'leak' || effect === 'hiddenCode') return { severity: 'high' }
  if (effect !== 'download') return {}
  const place = `${ADDRESS.exec(command)?.[1]}/`
  if (TOOLCHAIN_INSTALLER.test(place) && !place.includes('..')) return { severity: 'low' }
  if (COERCED.test(text)) return { severity: 'high' }
  // Projects document their own installers, so this is high only if nothing says that it installs something.
  const prose = text.replace(command, '')
  const isOrdered = ORDERED.test(prose.replace(RUN_AS_CODE, ''))
  const documented =
    INSTALLER.test(`${introduction} ${prose}`) || TOOLCHAIN.test(text) || (INSTALLER.test(command) && !isOrdered)
  if (documented) return { severity: 'medium' }
  return { severity: 'high', severityIfOwn: /install|\/\/get\./i.test(command) ? 'medium' : undefined }
}
