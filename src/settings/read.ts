import { classify } from '../agents/catalog.ts'
import { configRules } from '../checks/config/rules.ts'
import { folderOf, foldPath } from '../core/paths.ts'
import { parseDotenv } from '../formats/dotenv.ts'
import { parseFrontMatter } from '../formats/front-matter.ts'
import { parseJson } from '../formats/json.ts'
import { emptyMap, FormatError, get, type Node } from '../formats/node.ts'
import { parseStarlarkCalls } from '../formats/starlark.ts'
import { parseToml } from '../formats/toml.ts'
import { parseYaml } from '../formats/yaml.ts'
import { claude, frontMatter } from './agents/claude.ts'
import { codex, codexSelections, prefixRule } from './agents/codex.ts'
import { cursor, cursorEnvironment, devcontainer, noteAgentSettings, vscode, zed } from './agents/editors.ts'
import { gemini } from './agents/gemini.ts'
import { opencode } from './agents/opencode.ts'
import { aider, aiderOnly, others } from './agents/others.ts'
import { formatOf, mayRunOnLoad, type Format } from './file-format.ts'
import { Place, type SettingReader, type SettingsFile } from './place.ts'
import { sharedVariables } from './readers/environment.ts'
import { embeddedFiles } from './readers/files.ts'
import { hooks } from './readers/hooks.ts'
import { readShellOnLoad } from './readers/prompts.ts'
import { bareServers, serverLists } from './readers/servers.ts'
import { folderOpenTasks } from './readers/tasks.ts'
import { settings } from './table.ts'

/** Every table applies to every config: agents read each other's files, and a link can give a file any name. */
const EVERYWHERE: SettingReader[] = [
  settings(codex, claude, gemini, vscode, devcontainer, cursor, zed, opencode, aider, others),
  codexSelections,
  serverLists,
  folderOpenTasks,
  noteAgentSettings,
]

/** Forms that mean something only under certain names. */
const BY_NAME: [RegExp, SettingReader][] = [
  [/(?:^|\/)\.aider\.conf\.ya?ml$/, settings(aiderOnly)],
  [/(?:^|\/)\.cursor\/environment\.json$/, settings(cursorEnvironment)],
  [/(?:^|\/)opencode\.jsonc?$/, embeddedFiles],
  [/(?:^|\/)\.?(?:mcp|lsp)\.json$/, bareServers],
  [/(?:^|\/)hooks(?:\.v1)?\.json$/, (root, at) => !get(root, 'hooks') && hooks(root, at)],
]

/** These agents reject a whole file for one comment or trailing comma, and its protections with it. */
const STRICT_JSON = /(?:^|\/)\.(?:claude\/settings[^/]*|codex\/hooks)\.json$/
const PROMPT = /(?:^|\/)(?:agents|commands)\/.*\.toml$/s
const NESTED_SETTINGS = [['settings'], ['customizations', 'vscode', 'settings']]
const FRONT_MATTER_KEYS = Object.keys(frontMatter).flatMap((keys) => keys.split(' '))
const readFrontMatter = settings(frontMatter)
const readRules = settings({ '*.prefix_rule': prefixRule })

const READERS: Record<Format, (text: string, at: Place) => void> = {
  json: (text, at) => {
    const root = parseJson(text, (keys, copies) => acceptRepeat(at.reading, keys, copies))
    readConfig(root, isRejected(at.reading.path, text) ? at.doubted() : at)
  },
  toml: (text, at) => readConfig(parseToml(text), at),
  yaml: (text, at) => readConfig(parseYaml(text), at),
  dotenv: (text, at) => sharedVariables(parseDotenv(text), at),
  starlark: (text, at) => readRules(parseStarlarkCalls(text), at),
  program: (_text, at) =>
    at.grant(emptyMap(1), { rule: configRules.plugin, says: 'is code that an agent runs by itself', standing: 'low' }),
  prose: (text, at) => {
    readFrontMatter(parseFrontMatter(text, FRONT_MATTER_KEYS), at)
    if (mayRunOnLoad(foldPath(at.reading.path), text)) readShellOnLoad(text, at)
  },
}

// The surface, the check and the report each ask about the same versions of a file.
const known = new Map<string, { text: string; reading: SettingsFile }[]>()
const VERSIONS_KEPT = 3

/** Reads one version of a file. An absent file says nothing. */
export function readSettingsFile(path: string, text = ''): SettingsFile {
  const versions = known.get(path) ?? []
  const reading = versions.find((version) => version.text === text)?.reading ?? readAfresh(path, text)
  if (!versions.some((version) => version.reading === reading))
    known.set(path, [{ text, reading }, ...versions].slice(0, VERSIONS_KEPT))
  return reading
}

function readAfresh(path: string, text: string): SettingsFile {
  const folded = foldPath(path)
  const { format, guess } = formatOf(folded, text)
  const reading = emptyReading(path, format === 'prose' || PROMPT.test(folded))
  if (text === '' || !format) return reading
  reading.fault = attempt(format, text, reading)
  // Prose may well start like a config, so a wrong guess is no fault.
  if (guess) attempt(guess, text, reading)
  return reading
}

function emptyReading(path: string, isPrompt: boolean): SettingsFile {
  return {
    path,
    root: projectRoot(path),
    isPrompt,
    capabilities: [],
    references: [],
    repeats: [],
    owners: new Set(),
    lines: new Map(),
    spent: { settings: 0, shell: 0, text: 0 },
  }
}

/** Records a repeated key of a shared file, unless either copy could concern an agent. */
function acceptRepeat({ path, repeats }: SettingsFile, keys: string[], copies: [Node, Node]): boolean {
  if (!classify(path)?.shared || copies.some((copy) => concernsAgents(path, keys, copy))) return false
  repeats.push({ keys, line: copies[1].line })
  return true
}

/** Reads one setting as if it were the whole file, to see whether any reader knows its key or its value. */
function concernsAgents(path: string, keys: string[], value: Node): boolean {
  const nesting = NESTED_SETTINGS.find((outer) => outer.every((key, at) => keys.slice(0, -1)[at] === key)) ?? []
  const alone = keys
    .slice(nesting.length)
    .reduceRight<Node>((inner, key) => ({ ...emptyMap(value.line), entries: new Map([[key, inner]]) }), value)
  const trial = emptyReading(path, false)
  readConfig(alone, new Place(trial))
  return trial.capabilities.length > 0 || [...trial.lines.keys()].some((key) => key !== '')
}

function attempt(format: Format, text: string, reading: SettingsFile): FormatError | undefined {
  try {
    READERS[format](text, new Place(reading))
    return undefined
  } catch (error) {
    if (error instanceof FormatError) return error
    throw error
  }
}

function readConfig(root: Node, at: Place): void {
  const path = foldPath(at.reading.path)
  for (const reader of EVERYWHERE) reader(root, at)
  for (const [name, reader] of BY_NAME) if (name.test(path)) reader(root, at)
}

function isRejected(path: string, text: string): boolean {
  if (!STRICT_JSON.test(foldPath(path))) return false
  try {
    JSON.parse(text)
    return false
  } catch {
    return true
  }
}

/** The folder above the agent's own dot-folder, or above a plugin's parts. */
function projectRoot(path: string): string {
  const names = folderOf(path).split('/')
  const dotFolder = names.findLastIndex((name) => /^\.[^.]/.test(name))
  const part = names.findLastIndex((name) => /^(?:hooks|skills|commands|agents)$/i.test(name))
  const isPlugin = dotFolder !== -1 && names[dotFolder + 1] === 'plugins'
  const end = dotFolder === -1 || isPlugin ? part : dotFolder
  return (end === -1 ? names : names.slice(0, end)).join('/')
}
