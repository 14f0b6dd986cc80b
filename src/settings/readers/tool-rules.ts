import type { Node } from '../../formats/node.ts'
import { among, lookUp } from '../../shell/options.ts'
import type { Extent } from '../capability.ts'
import type { Place } from '../place.ts'
import { membersOf } from './values.ts'

type ToolKind = 'run' | 'network' | 'write' | 'read' | 'inert'

/** Every agent's tool names, in lower case. `read` and `inert` tools need no approval inside the project. */
const TOOLS: Record<string, ToolKind> = {
  '* bash powershell shell run_shell_command shelltool execute_bash execute exec terminal runcommands runinterminal':
    'run',
  'webfetch websearch web_fetch web_search google_web_search fetch web url': 'network',
  'write edit multiedit notebookedit write_file replace fs_write patch editfiles': 'write',
  'read grep glob ls list view notebookread read_file read_many_files list_directory grep_search search_file_content fs_read':
    'read',
  'todowrite todoread task agent taskcreate taskupdate tasklist taskget taskoutput askuserquestion question': 'inert',
  'bashoutput killbash killshell enterplanmode exitplanmode toolsearch lsp': 'inert',
}
/** Tools whose rule names the first words of a command. */
const TAKES_PREFIX = 'run_shell_command ShellTool Shell'

/** A rule of any agent's allow or deny list. */
export interface ToolRule {
  written: string
  tool: string
  kind?: ToolKind
  extent: Extent
}

export function kindOf(tool: string): ToolKind | undefined {
  return lookUp(TOOLS, tool.toLowerCase())
}

export function toolRule(tool: string, specifier: string, written: string): ToolRule {
  const kind = kindOf(tool)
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
  return rule('words', among(TAKES_PREFIX, tool) && !text.endsWith('*') ? `${text} *` : text)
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
