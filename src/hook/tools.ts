import type { Action } from '../commands/action.ts'
import { URL_START, URLS } from '../commands/allowed-hosts.ts'
import { Effects, type Setting } from '../commands/effects.ts'
import { describeEnvelope } from '../commands/patch.ts'
import { smallText } from '../commands/places.ts'
import { LatchError } from '../core/errors.ts'
import { isRecord } from '../core/values.ts'
import { asShell } from '../shell/commands.ts'
import { among, lookUp, singleQuoted } from '../shell/options.ts'
import { textAt, type ToolCall } from './payload.ts'

type Input = ToolCall['input']
type Tool = (input: Input, effects: Effects) => void

const PATH_KEYS = ['file_path', 'filePath', 'path', 'notebook_path', 'absolute_path', 'target_file', 'dirPath']
const FOLDER_KEYS = ['working_directory', 'workdir', 'dir_path', 'directory', 'cwd']

/** Every agent's own tools, by their names in lower case. */
const TOOLS: Record<string, Tool> = {
  'bash shell local_shell exec_command shell_command run_shell_command run_in_terminal run_terminal_cmd monitor': (
    input,
    effects,
  ) => runShell(commandOf(input), input, effects),
  powershell: (input, effects) => runShell(asShell(commandOf(input)), input, effects),
  'write_bash write_stdin': (input, effects) => effects.follow(textAt(input, 'input', 'chars') ?? ''),
  'apply_patch applypatch': (input, effects) =>
    describeEnvelope(required(input, 'command', 'input', 'patch'), effects.cwd, effects),
  'write write_file create create_file edit multiedit notebookedit replace strreplace str_replace edit_file replace_string_in_file insert_edit_into_file':
    writeFile,
  'str_replace_editor str_replace_based_edit_tool': (input, effects) =>
    (input.command === 'view' ? readFile : writeFile)(input, effects),
  multi_replace_string_in_file: (input, effects) =>
    recordsAt(input, 'replacements').forEach((each) => writeFile(each, effects)),
  'delete delete_file': (input, effects) =>
    effects.change(pathOf(input, effects), effects.cwd, { content: null, tree: true, follow: false }),
  create_directory: (input, effects) => effects.change(pathOf(input, effects), effects.cwd, { folder: true }),
  'read read_file view view_image notebookread': readFile,
  'grep rg grep_search search_file_content read_many_files': searchFiles,
  'webfetch web_fetch fetch fetch_webpage': fetchPages,
  save_memory: (_input, effects) => effects.change(`${effects.places.home}/.gemini/GEMINI.md`, effects.cwd),
  // These only list names, or keep the agent's own notes. A sub-agent's calls come to the hook one by one.
  'glob ls list_directory list_dir file_search semantic_search todowrite write_todos update_plan update_todo report_intent task agent spawn_agent wait_agent skill toolsearch askuserquestion ask_user request_user_input enterplanmode exitplanmode taskcreate taskupdate tasklist taskget taskoutput bashoutput read_bash killshell':
    () => undefined,
}

export async function actionsOf(call: ToolCall, setting: Setting): Promise<Action[]> {
  const effects = new Effects(setting)
  describeTool(call, effects)
  if (effects.scripts.length > 0) (await import('../commands/follow-scripts.ts')).followScripts(effects)
  return effects.actions
}

function describeTool({ tool, input }: ToolCall, effects: Effects): void {
  const known = lookUp(TOOLS, tool.toLowerCase())
  if (known) return known(input, effects)
  effects.actions.push({ kind: 'tool', name: tool })
  describeArguments(input, /write|edit|create|delete|remove|move|rename|copy|append|patch|save/i.test(tool), effects)
}

function required(input: Input, ...keys: string[]): string {
  const value = textAt(input, ...keys)
  if (value === undefined) throw new LatchError(`The tool's arguments have no "${keys[0]}".`)
  return value
}

function textsAt(input: Input, ...keys: string[]): string[] {
  return keys.flatMap((key) => input[key]).filter((value) => typeof value === 'string')
}

function recordsAt(input: Input, key: string): Input[] {
  return [input[key]].flat().filter(isRecord)
}

function pathOf(input: Input, effects: Effects): string {
  return effects.withHome(required(input, ...PATH_KEYS))
}

function commandOf(input: Input): string {
  if (!Array.isArray(input.command)) return required(input, 'command', 'cmd')
  return input.command.map((word) => singleQuoted(String(word))).join(' ')
}

function runShell(script: string, input: Input, effects: Effects): void {
  const folder = textAt(input, ...FOLDER_KEYS)
  effects.follow(script, folder ? effects.enter(effects.withHome(folder), effects.cwd).path : effects.cwd)
}

function readFile(input: Input, effects: Effects): void {
  effects.look(pathOf(input, effects), effects.cwd)
}

function writeFile(input: Input, effects: Effects): void {
  const path = pathOf(input, effects)
  let [content] = textsAt(input, 'content', 'contents', 'file_text')
  const edits = [input, ...recordsAt(input, 'edits')].flatMap((edit) => {
    const [from] = textsAt(edit, 'old_string', 'oldString', 'old_str')
    const [to = ''] = textsAt(edit, 'new_string', 'newString', 'new_str')
    return from === undefined ? [] : [{ from, to, all: edit.replace_all === true }]
  })
  if (edits.length > 0) content = smallText(effects.disk.locate(path, effects.cwd).real) ?? ''
  for (const { from, to, all } of edits) {
    // Some agents match loosely, so an edit that does not fit as it stands may still be made.
    content = content?.includes(from) ? content[all ? 'replaceAll' : 'replace'](from, () => to) : undefined
  }
  effects.change(path, effects.cwd, { content, added: edits.map(({ to }) => to).join('\n') })
}

function searchFiles(input: Input, effects: Effects): void {
  const [folder = '.'] = textsAt(input, 'path', 'dir_path').map((path) => effects.withHome(path))
  const root = effects.look(folder, effects.cwd, true)
  for (const glob of textsAt(input, 'glob', 'include', 'includePattern', 'paths')) {
    if (!glob.startsWith('!'))
      effects.look(effects.withHome(glob).replaceAll('**/', '').replaceAll('*', ''), root, true)
  }
}

function fetchPages(input: Input, effects: Effects): void {
  const inPrompt = 'url' in input ? [] : (textAt(input, 'prompt')?.match(URLS) ?? [])
  const urls = [...textsAt(input, 'url', 'urls'), ...inPrompt.map((url) => url.replace(/[.,;:!]$/, ''))]
  if (urls.length === 0) throw new LatchError("The fetch tool's arguments hold no URL.")
  for (const url of urls) effects.connect(url, 'fetch tool')
}

/** An MCP tool says what it does only by its name and the names of its arguments. */
function describeArguments(input: Input, changes: boolean, effects: Effects): void {
  for (const [key, value] of Object.entries(input)) {
    for (const text of textsAt(input, key)) {
      if (/^(?:urls?|uri|endpoint)$/i.test(key) && (URL_START.test(text) || text.startsWith('file:'))) {
        effects.connect(text, 'fetch tool')
      } else if (among('command cmd', key) && text.includes(' ')) effects.follow(text)
      else if (/(?:paths?|file|filename)$|^(?:source|destination)$/i.test(key)) {
        if (changes) effects.change(effects.withHome(text), effects.cwd, { guessed: true })
        else effects.look(effects.withHome(text), effects.cwd)
      }
    }
    for (const inner of [value].flat().filter(isRecord)) describeArguments(inner, changes, effects)
  }
}
