import { nameOf } from '../surface/paths.ts'
import { fileTextOf, type Subject } from './subject.ts'

// Comparing texts is quadratic in the number of files, so past this only unedited moves are recognised.
const MAX_COMPARISONS = 400

/** Joins each added agent file with the removed one that it continues, so that moved text is not blamed as new. */
export function pairRenames(subjects: Subject[]): Subject[] {
  // A file that gives way to a link, as CLAUDE.md does when its text moves to AGENTS.md, is removed too.
  const removed = new Set(subjects.filter(({ before, after }) => before && before.entry.kind !== after?.entry.kind))
  const added = subjects.filter(({ status, after }) => status === 'added' && after)
  const byContent = new Map<string, Subject[]>()
  for (const subject of removed) {
    const key = `${roleOf(subject)}\0${subject.before!.entry.id}`
    if (!byContent.get(key)?.push(subject)) byContent.set(key, [subject])
  }

  const replaced = new Map<Subject, Subject | undefined>()
  const pair = (subject: Subject, source: Subject | undefined) => {
    if (!source) return
    removed.delete(source)
    replaced.set(subject, { ...subject, status: 'renamed', previousPath: source.path, before: source.before })
    replaced.set(source, source.after && { ...source, before: undefined })
  }
  for (const subject of added) pair(subject, byContent.get(`${roleOf(subject)}\0${subject.after!.entry.id}`)?.pop())
  const edited = added.filter((subject) => !replaced.has(subject))
  if (edited.length * removed.size <= MAX_COMPARISONS) {
    for (const subject of edited)
      pair(
        subject,
        [...removed].find((source) => continues(subject, source)),
      )
  }
  return subjects.flatMap((subject) => (replaced.has(subject) ? (replaced.get(subject) ?? []) : subject))
}

/** Settings mean what their file's name says: under another name, the same text permits something else. */
function roleOf({ loaded: { kind, loadedAt } }: Subject): string {
  return kind === 'config' ? `${kind} ${nameOf(loadedAt)}` : kind
}

/** Git's own test: at least half of the lines are the same. */
function continues(subject: Subject, source: Subject): boolean {
  if (roleOf(subject) !== roleOf(source)) return false
  const linesOf = (text = '') => new Set(text.split('\n').filter(Boolean))
  const [old, current] = [linesOf(fileTextOf(source.before)), linesOf(fileTextOf(subject.after))]
  const kept = [...current].filter((line) => old.has(line)).length
  return kept > 0 && kept * 2 >= Math.max(old.size, current.size)
}
