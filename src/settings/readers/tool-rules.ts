import { AGENTS, toolKind } from '../../agents/index.ts'
import type { ToolKind } from '../../agents/record.ts'
import type { Extent } from '../../agents/vocabulary.ts'
import { interpreted } from '../../commands/interpreted.ts'
import { memoize } from '../../core/values.ts'
import type { Node } from '../../formats/node.ts'
import { among, programName } from '../../shell/options.ts'
import { unwrap } from '../../shell/wrappers.ts'
import type { Place } from '../place.ts'
import { membersOf } from './values.ts'

/** What a permission rule hands over. `read` and `inert` tools need no approval inside the project. */
type Access = 'run' | 'network' | 'write' | 'read' | 'inert'

const ACCESS: Record<Access, ToolKind[]> = {
  run: ['shell', 'powershell', 'input'],
  network: ['fetch', 'webSearch'],
  write: ['patch', 'write', 'delete', 'folder', 'memory'],
  read: ['read', 'search', 'list'],
  inert: ['inert'],
}

/** A rule of any agent's allow or deny list. */
export interface ToolRule {
  written: string
  tool: string
  kind?: Access
  extent: Extent
}

export const accessOf = memoize((tool): Access | undefined => {
  const kind = tool === '*' ? 'shell' : (toolKind(tool) ?? toolKind(tool, 'ruleNames'))
  return kind && (Object.keys(ACCESS) as Access[]).find((access) => ACCESS[access].includes(kind))
})

export function toolRule(tool: string, specifier: string, written: string): ToolRule {
  const kind = accessOf(tool)
  const rule = (style: Extent['style'], text: string, name = tool) => ({
    written,
    tool: name,
    kind,
    extent: { style, text },
  })
  if (tool.startsWith('mcp__')) return rule('words', tool.split('__').length === 2 ? `${tool}__*` : tool, 'mcp')
  if (among('* :*', specifier || '*')) return rule('words', '*')
  if (kind === 'read' || kind === 'write') return rule('path', specifier.replace(/^\.\//, ''))
  const text = kind === 'run' ? specifier.replace(/:\*$/, ' *') : specifier
  const takesPrefix = AGENTS.some(({ prefixRules }) => prefixRules?.includes(tool))
  return rule('words', takesPrefix && !text.endsWith('*') ? `${text} *` : text)
}

/** Stands for whatever a wildcard lets through. */
const ANY = '\0'
const MAX_WORDS = 20

/** Whether a rule leaves open what code runs, as `*`, `python *` and `uv run *` do and `python a.py *` does not. */
export function coversAnyCommand(pattern: string): boolean {
  // Some agents write a rule as a regular expression, or inside a map.
  const text = pattern
    .replace(/^\/(\^.*)\/[a-z]* \*$/, '$1 *')
    .replace(/^\{"\w+":\[?"|\\b|[\^'"]/g, '')
    .replace(/\\s[*+]?/g, ' ')
    .replace(/(?<![\w/])\.[*+]/g, '*')
  if (/\| ?(?:ba|z)?sh\b/.test(text)) return true
  const [fixed = '', open] = text.split('*', 2)
  return open !== undefined && runsAnything([...fixed.split(' ', MAX_WORDS).filter(Boolean), ANY, ANY])
}

function runsAnything(argv: string[]): boolean {
  if (argv[0] === ANY || (argv[1] === ANY && among('ssh docker', programName(argv[0]!)))) return true
  const wrapped = unwrap(argv)
  if (wrapped) return wrapped.scripts.some((script) => script.startsWith(ANY)) || runsAnything(wrapped.command)
  const { files = [], inline = [], modules = [] } = interpreted(argv) ?? {}
  return inline.length > 0 || [...files, ...modules].includes(ANY)
}

/** `Tool` or `Tool(specifier)`. */
function parseRule(written: string): ToolRule {
  const open = written.indexOf('(')
  if (open === -1 || !written.endsWith(')')) return toolRule(written, '', written)
  return toolRule(written.slice(0, open), written.slice(open + 1, -1).trim(), written)
}

/** The rules of a list, or of one text that separates them by commas or spaces. */
export function rulesOf(node: Node, { reading }: Place): [ToolRule, Node][] {
  const split = reading.isPrompt || node.kind === 'scalar' ? splitOutsideBrackets : (text: string) => [text]
  return membersOf(node).flatMap(([text, item]) => split(text).map((part): [ToolRule, Node] => [parseRule(part), item]))
}

function splitOutsideBrackets(text: string): string[] {
  const parts: string[] = []
  let [depth, start] = [0, 0]
  for (const { 0: mark, index } of text.matchAll(/[\s,()[\]"']/g)) {
    if (mark === '(') depth++
    else if (mark === ')') depth = Math.max(0, depth - 1)
    else if (depth === 0) {
      parts.push(text.slice(start, index))
      start = index + 1
    }
  }
  return [...parts, text.slice(start)].filter(Boolean)
}
