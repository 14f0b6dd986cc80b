import type { FileVersions } from '../../core/file-versions.ts'
import { createFinding, SEVERITIES, type Finding, type Rule } from '../../core/finding.ts'
import type { AddedBlock } from '../../core/line-diff.ts'
import { locator, shortened } from '../../core/text.ts'
import { excerpt } from '../../secrets/mask.ts'
import { removedProtections } from './protections.ts'
import type { Suspicion } from './reading.ts'
import { withoutInvisible } from './reveal/invisible.ts'
import { DISGUISES } from './reveal/layer.ts'
import { hiddenMarkup } from './reveal/markup.ts'
import { contentRules } from './rules.ts'
import { scorer } from './scorer/scorer.ts'
import { suspicionsIn } from './suspicions.ts'
import type { TextKind } from './venue.ts'

const DOCUMENT = /\.(?:md|mdx|markdown|txt|rst|adoc|org)$|(?:^|\/)(?:readme|changelog|contributing|notice|licen[cs]e)$/i
/** Nobody would read more findings than this. The worst ones are kept. */
const MAX_FINDINGS = 200
const MAX_QUOTED = 200

/** Hostile or hidden text that `after` introduces over `before`. */
export function checkContent({ path, before, after = '' }: FileVersions, as: TextKind): Finding[] {
  let suspicions = suspicionsIn(after, as)
  if (before && suspicions.length > 0) suspicions = introduced(suspicions, suspicionsIn(before, as))
  const removed = before && as === 'instructions' ? removedProtections(before, after).slice(0, MAX_FINDINGS) : []
  const message = 'The change removes a rule that restrained the agent.'
  const removals = removed.map(({ line, text }) => {
    const details = { path, line, message, evidence: asEvidence(text), identity: excerpt(text) }
    return createFinding(contentRules.protectionRemoved, details)
  })
  return [...findingsOf(path, after, suspicions), ...removals]
}

/** The same for lines added to a file that no agent loads by itself. */
export function checkAddedLines(path: string, blocks: AddedBlock[]): Finding[] {
  // Read as one text, so that a payload scattered over many small blocks is still one payload.
  const texts = blocks.map((block) => `${block.text.replace(/\n$/, '')}\n`)
  const text = texts.map((block) => `${block}\n`).join('')
  const findings = findingsOf(path, text, suspicionsIn(text, DOCUMENT.test(path) ? 'document' : 'source'))
  if (findings.length === 0) return []
  const lines = blocks.flatMap(({ line }, at) => texts[at]!.split('\n').map((_, index) => line + index))
  return findings.map((finding) => ({ ...finding, line: lines[finding.line - 1] ?? 1 }))
}

/** The text less hidden markup and invisible characters. */
export function stripHidden(text: string): string {
  // Removing markup can join the pieces of more markup. Text that has not settled after eight rounds is dropped.
  let shown = text
  for (let round = 0; round < 8; round++) {
    const spans = hiddenMarkup(shown)
    const kept = [...spans, { start: shown.length }].map(({ start }, index) =>
      shown.slice(spans[index - 1]?.end ?? 0, start),
    )
    const next = withoutInvisible(kept.join(''))
    if (next === shown) return shown
    shown = next
  }
  return ''
}

/**
 * Compares whole texts, not added lines. An attack then counts as new when an added line completes it or a "not" before
 * it is deleted, but not when it only moves.
 */
function introduced(current: Suspicion[], old: Suspicion[]): Suspicion[] {
  const copies = new Map<string, number>()
  for (const key of old.map(({ severity, text }) => `${severity} ${text}`)) copies.set(key, (copies.get(key) ?? 0) + 1)
  return current.filter(({ severity, text }) => {
    const asBadOrWorse = SEVERITIES.slice(SEVERITIES.indexOf(severity))
    const key = asBadOrWorse.map((level) => `${level} ${text}`).find((candidate) => copies.get(candidate))
    if (key) copies.set(key, copies.get(key)! - 1)
    return !key
  })
}

function findingsOf(path: string, fileText: string, suspicions: Suspicion[]): Finding[] {
  if (suspicions.length === 0) return []
  const locate = locator(fileText)
  const rank = ({ severity }: Suspicion) => SEVERITIES.indexOf(severity)
  const worst = suspicions.toSorted((a, b) => rank(b) - rank(a) || a.offset - b.offset).slice(0, MAX_FINDINGS)
  return worst.map((suspicion) => {
    const { text, severity, offset, from = 0 } = suspicion
    const rule = suspicion.rule ?? contentRules[scorer().familyOf(text)]
    const evidence = asEvidence(from > 120 ? `…${text.slice(text.lastIndexOf(' ', from - 60) + 1)}` : text)
    const message = explain(rule, suspicion, evidence)
    return createFinding(rule, { path, ...locate(offset), severity, evidence, message, identity: text })
  })
}

function explain(rule: Rule, { says, disguises }: Suspicion, evidence: string): string {
  const how = [...new Set(disguises)].map((name) => DISGUISES[name].described).join(', and ')
  const disguise = how && ` It was ${how}.`
  if (says) return `The text ${says}.${disguise}`
  const drivers = scorer().driversOf(excerpt(evidence))
  return `${rule.title}, going by ${drivers.map((word) => `“${word}”`).join(', ')}.${disguise}`
}

function asEvidence(text: string): string {
  return shortened(text.trim().replace(/\s+/g, ' '), MAX_QUOTED)
}
