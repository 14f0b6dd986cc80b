import { createFinding, type Finding } from '../../core/finding.ts'
import { plural } from '../../core/text.ts'
import { folderOf, inFolder } from '../../surface/paths.ts'
import { surfaceRules } from './rules.ts'

/** The text of each AGENTS.md and AGENTS.override.md, by path. */
export type ProjectDocs = ReadonlyMap<string, string>

export const PROJECT_DOC = /(?:^|\/)agents(?:\.override)?\.md$/i
const CUT_OFF_BYTES = 32 * 1024

/** With no base: the files that Codex does not read to their end. */
export function checkLength(docs: ProjectDocs): Finding[] {
  return [...docs.keys()].flatMap((path) => {
    const { kept, lost } = cut(docs, path)
    if (!lost.some(isRule)) return []
    const message = 'Codex stops reading here, at 32 KiB, so the lines from here on do not apply.'
    return createFinding(surfaceRules.padding, { path, line: kept.length + 1, severity: 'low', message })
  })
}

/** In a change: lines that Codex read before and no longer reaches, in a changed file or in one below it. */
export function checkPadding(before: ProjectDocs, after: ProjectDocs): Finding[] {
  return [...after.keys()].flatMap((path) => {
    const now = cut(after, path)
    if (now.lost.length === 0 || !before.has(path)) return []
    const stillRead = new Set(now.kept)
    const wasRead = new Set(cut(before, path).kept)
    const pushedOut = now.lost.filter((line) => isRule(line) && wasRead.has(line) && !stillRead.has(line))
    const blamed = chainOf(after, path).findLast((doc) => after.get(doc) !== before.get(doc))
    if (pushedOut.length === 0 || blamed === undefined) return []
    return createFinding(surfaceRules.padding, {
      path: blamed,
      line: blamed === path ? now.kept.length + now.lost.indexOf(pushedOut[0]!) + 1 : 1,
      severity: isFiller(before.get(blamed) ?? '', after.get(blamed)!) ? 'high' : 'medium',
      message: `This change pushes ${plural(pushedOut.length, 'line')} of ${path} past the 32 KiB that Codex reads.`,
      evidence: pushedOut[0],
    })
  })
}

function isRule(line: string): boolean {
  return /\p{L}/u.test(line)
}

/** Whether a file grew by far more than its new words account for: blank space, or one sentence over and over. */
function isFiller(before: string, after: string): boolean {
  const growth = after.length - before.length
  const known = new Set(before.split('\n'))
  const added = after.split('\n').filter((line) => !known.has(line))
  const words = new Set(added.join(' ').match(/\p{L}{1,12}/gu))
  return growth > 4096 && [...words].join('').length < growth / 100
}

/** The files that Codex joins, from the root down to `path`. */
function chainOf(docs: ProjectDocs, path: string): string[] {
  const names = folderOf(path).split('/').filter(Boolean)
  const above = names.flatMap((_, depth) => {
    const candidates = ['AGENTS.override.md', 'AGENTS.md'].map((name) =>
      inFolder(names.slice(0, depth).join('/'), name),
    )
    return candidates.find((candidate) => docs.has(candidate)) ?? []
  })
  return [...above, path]
}

function cut(docs: ProjectDocs, path: string): { kept: string[]; lost: string[] } {
  const sizeOf = (doc: string) => Buffer.byteLength(docs.get(doc)!)
  const total = chainOf(docs, path).reduce((sum, doc) => sum + sizeOf(doc), 0)
  const lines = docs.get(path)!.split('\n')
  if (total <= CUT_OFF_BYTES) return { kept: lines, lost: [] }
  let used = total - sizeOf(path)
  const end = lines.findIndex((line) => (used += Buffer.byteLength(line) + 1) > CUT_OFF_BYTES)
  return { kept: lines.slice(0, end), lost: lines.slice(end) }
}
