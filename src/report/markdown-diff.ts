import { lineRuns } from '../core/line-diff.ts'
import { plural } from '../core/text.ts'
import type { AgentFile } from '../engine/analysis.ts'
import { hideSecrets } from '../secrets/mask.ts'
import { code, fence, inline, shorten } from './markdown-text.ts'

const CONTEXT_LINES = 2
const MAX_LINES = 400
const MAX_LINE_LENGTH = 2000

/** An agent file's heading and its diff, with hidden characters made visible. */
export function renderAgentFile(file: AgentFile): string {
  const { path, status, previousPath, agents, chain, before, after } = file
  const facts = [
    previousPath ? `Renamed from ${code(previousPath)}.` : `${status[0]!.toUpperCase()}${status.slice(1)}.`,
    agents.length > 0 && `Loaded by ${inline(agents.join(', '))}.`,
    chain.length > 0 && `Reached through ${code(shorten(chain.join(' -> '), 500))}.`,
  ]
  const lines = diffLines(before ?? '', after ?? '')
  // Settings and scripts are where tokens get committed. Masking prose would hide what the reviewer must read.
  const mask = file.kind === 'config' || file.kind === 'script' ? hideSecrets : String
  const shown = lines.slice(0, MAX_LINES).map((line) => mask(shorten(line, MAX_LINE_LENGTH)))
  return [
    `#### ${code(path)}`,
    facts.filter(Boolean).join(' '),
    lines.length > 0 && fence(shown, 'diff'),
    lines.length > MAX_LINES && `_${plural(lines.length - MAX_LINES, 'more line')} left out: read the file itself._`,
  ]
    .filter(Boolean)
    .join('\n\n')
}

function diffLines(before: string, after: string): string[] {
  const runs = lineRuns(before, after)
  if (!runs.some(({ added, removed }) => added || removed)) return []
  let lineNumber = 1
  return runs.flatMap(({ added, removed, value, count }, index) => {
    if (!removed) lineNumber += count
    const lines = value.split('\n', count).map((line) => `${added ? '+' : removed ? '-' : ' '}${line}`)
    if (added || removed) return lines
    const trailing = index === 0 ? [] : lines.slice(0, CONTEXT_LINES)
    if (index === runs.length - 1) return trailing
    if (count <= trailing.length + CONTEXT_LINES) return lines
    return [...trailing, `@@ line ${lineNumber - CONTEXT_LINES} @@`, ...lines.slice(-CONTEXT_LINES)]
  })
}
