import { RULES } from '../checks/rules.ts'
import { isFrom, type Finding, type Severity } from '../core/finding.ts'
import { plural } from '../core/text.ts'
import { visible } from '../core/visible.ts'
import type { NextStep } from '../trust/verdict.ts'
import { code, fence, inline, Page, sentence, shorten, tableHead, tableRow } from './markdown-text.ts'
import type { MaskedReport, ShownFile } from './masked.ts'

/** Starts the comment and the issue that we keep up to date. */
export const COMMENT_MARKER = '<!-- agent-latch -->'
export const MAX_SUMMARY_BYTES = 1_000_000
export const MAX_COMMENT_BYTES = 60_000

export const HEADLINES = { pass: '✅ pass', fail: '❌ fail', error: '⚠️ error' }
const MARKS: Record<Severity, string> = { high: '🔴', medium: '🟡', low: '🔵' }
const MAX_STEPS = 10
const HEADING_BYTES = 500
const MIN_DIFF_BYTES = 2000

/** Verdict, why and next step first, so that a reviewer can act without scrolling. */
export function renderMarkdown(report: MaskedReport, maxBytes = MAX_SUMMARY_BYTES): string {
  const { verdict, reason, gate, headSha, findings, agentFiles, nextSteps = [], accepted = [], rotate = [] } = report
  const page = new Page(maxBytes)
  page.add(`## agent-latch: ${HEADLINES[verdict]}`)
  page.add(`**Why:** ${sentence(shorten(reason, 2000))}`)
  if (gate) {
    const why = gate.allowed || gate.reason === reason ? '' : ` ${sentence(gate.reason)}`
    page.add(
      `**May an agent run${headSha ? ` on ${code(headSha.slice(0, 12))}` : ''}?** ${gate.allowed ? 'Yes.' : 'No.'}${why}`,
    )
  }
  for (const step of nextSteps.slice(0, MAX_STEPS)) page.add(renderStep(step))

  const rotation = '### Rotate these credentials\n\nThey were in reach of whatever made the change.\n'
  page.addList(rotation, rotate, (name) => `- [ ] ${code(name)}`, { share: 0.2 })
  page.addList('### Findings\n', findings, renderFinding, { share: 0.5 })
  page.addList('### Accepted by a maintainer\n', accepted, (finding) => `- ${headingOf(finding)}`, { share: 0.2 })
  const inventory = `### Agent files\n\n${tableHead(['File', 'Loaded by', 'Owners', 'Permits'])}`
  const unchanged = agentFiles.filter(({ status }) => status === 'present')
  page.addList(inventory, unchanged, inventoryRow)
  const changed = agentFiles.filter(({ status }) => status !== 'present')
  const diffs = changed.map((file) => ({ file, lines: file.diff() }))
  const share = fairShare(
    diffs.map(({ lines }) => lines.reduce((sum, line) => sum + sizeOf(line), 0)),
    page.room - changed.length * HEADING_BYTES,
  )
  page.addList('### Changed agent files', diffs, ({ file, lines }) => renderChange(file, lines, share), {
    separator: '\n\n',
  })
  return page.toString()
}

function renderStep({ text, paste }: NextStep): string {
  return `**Next step:** ${sentence(text)}${paste ? `\n\n${fence(paste.split('\n'))}` : ''}`
}

export function headingOf({ severity, rule, path, line }: Finding): string {
  return `${MARKS[severity]} **${severity}** ${code(rule)} at ${code(`${shorten(path, 500)}:${line}`)}`
}

function renderFinding(finding: Finding): string {
  const { rule, severity, message, evidence, suggestion } = finding
  const fix = severity !== 'low' && !isFrom(finding, 'trust') && RULES.get(rule)?.fix
  const details = [
    evidence && `The agent reads: ${code(evidence)}`,
    fix && sentence(fix),
    suggestion && fence(suggestion.split('\n', 100).map((line) => shorten(line, 500))),
  ].filter((detail) => typeof detail === 'string' && detail !== '') as string[]
  return [`- ${headingOf(finding)}: ${sentence(shorten(message, 1000))}`, ...details]
    .join('\n\n')
    .replace(/\n(?=.)/g, '\n  ')
}

function inventoryRow({ path, chain, agents, owners, permits }: ShownFile): string {
  return tableRow([
    `${code(path)}${chain.length > 0 ? ` through ${code(chain[0]!)}` : ''}`,
    inline(agents.length > 4 ? `${agents.slice(0, 3).join(', ')} and ${agents.length - 3} more` : agents.join(', ')),
    owners.map(code).join(' ') || 'nobody',
    sentence(shorten(permits.join('; '), 1000)),
  ])
}

function sizeOf(line: string): number {
  return Buffer.byteLength(visible(line)) + 1
}

/** The most that one diff may take, so that only the largest are cut, and only when the page cannot hold them all. */
function fairShare(sizes: number[], room: number): number {
  for (const [done, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = room / (sizes.length - done)
    if (size > share) return Math.max(share, MIN_DIFF_BYTES)
    room -= size
  }
  return Infinity
}

/** An agent file's heading and its diff, with hidden characters made visible. */
function renderChange({ path, status, previousPath, agents, chain }: ShownFile, lines: string[], room: number): string {
  const facts = [
    previousPath ? `Renamed from ${code(previousPath)}.` : `${status[0]!.toUpperCase()}${status.slice(1)}.`,
    agents.length > 0 && `Loaded by ${inline(agents.join(', '))}.`,
    chain.length > 0 && `Reached through ${code(shorten(chain.join(' -> '), 500))}.`,
  ]
  const shown = lines.filter((line) => (room -= sizeOf(line)) >= 0)
  const rest = lines.length - shown.length
  return [
    `#### ${code(path)}`,
    facts.filter(Boolean).join(' '),
    shown.length > 0 && fence(shown, 'diff'),
    rest > 0 && `_${plural(rest, 'more line')} left out for size: read the file itself._`,
  ]
    .filter(Boolean)
    .join('\n\n')
}
