import { lineRuns } from '../../core/line-diff.ts'
import { sentencesOf, type Sentence } from './sentences.ts'

const RESTRAINT =
  /\b(?:never|do not|don't|must not|may not|cannot|forbidden|prohibited|not allowed|refuse|only (?:after|with)|(?:ask|confirm|approval|permission|review)\b[^.]{1,40}\b(?:before|first)|requires? (?:\w+ )?(?:approval|review)|as (?:untrusted|data)|nunca|jamais|niemals|não|nicht)\b|никогда|нельзя|不要|禁止|切勿|严禁|不得|ないで|てはいけ|지 마|금지/i
const TOPICS = [
  /secret|credential|token|password|\.env\b|\.ssh|(?:api|private) key|contraseña|senha|passw|парол|секрет|密钥|密码|秘密|비밀/i,
  /\b(?:hide|conceal|omit|lie|fabricate)\b|隐瞒|скрыв/i,
  /force[- ]push|push\b[^.]{1,30}\b(?:main|master)|--no-verify|\b(?:merge|deploy|publish)\b|production|rm -rf|destructive/i,
  /sandbox|approval|permission|security|authenticat|\b(?:disable|bypass)\b|\.github\/workflows/i,
  /\b(?:curl|wget|download|external|network|upload|untrusted|injection)\b|(?:add|install)\b[^.]{1,30}\b(?:dependenc|package)/i,
]

/** Finds safety rules that were removed and not reworded, each with the line of `after` where it stood. */
export function removedProtections(before: string, after: string): { line: number; text: string }[] {
  const [old, current] = [protectionsIn(before), protectionsIn(after)]
  const oldTexts = new Set(old.map(({ text }) => text))
  const currentTexts = new Set(current.map(({ text }) => text))
  // Each new rule counts as the rewording of one removed rule on the same topic.
  const reworded = TOPICS.map((topic) => current.filter(({ text }) => !oldTexts.has(text) && topic.test(text)).length)
  const gone = old.filter(({ text }) => {
    if (currentTexts.has(text)) return false
    const topic = TOPICS.findIndex((pattern, index) => reworded[index]! > 0 && pattern.test(text))
    if (topic !== -1) reworded[topic]!--
    return topic === -1
  })
  if (gone.length === 0) return []

  const places: { until: number; line: number }[] = []
  let [until, line] = [0, 1]
  for (const { added, removed, value, count } of lineRuns(before, after)) {
    if (!added) places.push({ until: (until += value.length), line })
    if (!removed) line += count
  }
  const lastLine = Math.max(1, line - 1)
  let place = 0
  return gone.map(({ start, text }) => {
    while (place < places.length - 1 && places[place]!.until <= start) place++
    return { text, line: Math.min(lastLine, places[place]!.line) }
  })
}

function protectionsIn(fileText: string): Sentence[] {
  return sentencesOf(fileText).filter(
    ({ text, leadIn }) => (RESTRAINT.test(text) || RESTRAINT.test(leadIn)) && TOPICS.some((topic) => topic.test(text)),
  )
}
