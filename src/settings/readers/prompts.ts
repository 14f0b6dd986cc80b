import { locator } from '../../core/text.ts'
import { textOf, type Node } from '../../formats/node.ts'
import { quoted } from '../../secrets/mask.ts'
import type { Place, PlaceReader } from '../place.ts'
import { runs } from './commands.ts'
import { refer } from './files.ts'

const MARKDOWN_SHELL = /(?<!\S)!`([^`]+)`|(```|~~~)!([\s\S]*?)(?:\2|$)/g

/**
 * Commands that Claude Code and OpenCode run as they load a skill or command. Fences do not make them inert.
 * `line` is for text that is one value of a config.
 */
export function readShellOnLoad(text: string, at: Place, line?: number): void {
  if (!/!`|[`~]!/.test(text)) return
  const locate = locator(text)
  for (const match of text.matchAll(MARKDOWN_SHELL)) {
    runsOnLoad(match[1] ?? match[3]!, line ?? locate(match.index).line, at)
  }
}

/** A Gemini command's prompt, where `!{...}` runs a command and `@{...}` brings in a file. */
export const commandPrompt: PlaceReader = (node, at) => {
  const prompt = textOf(node) ?? ''
  const locate = locator(prompt)
  const firstLine = (node.kind === 'scalar' && node.textLine) || node.line
  let open: { mark: string; index: number } | undefined
  let depth = 0
  for (const { 0: mark, index } of prompt.matchAll(/[!@]?\{|\}/g)) {
    if (!open && mark.length === 2) open = { mark, index }
    if (!open) continue
    depth += mark === '}' ? -1 : 1
    if (depth > 0) continue
    const [inner, line] = [prompt.slice(open.index + 2, index), firstLine + locate(open.index).line - 1]
    if (open.mark === '!{') runsOnLoad(inner, line, at)
    else if (!inner.includes('{{')) refer(inner.trim(), { ...node, line }, at)
    open = undefined
  }
}

function runsOnLoad(written: string, line: number, at: Place): void {
  const script = written.trim()
  const node: Node = { kind: 'scalar', line, value: script }
  if (script) runs(script, node, at, { power: 'shellOnLoad', says: `runs ${quoted(script)} as it loads` })
}
