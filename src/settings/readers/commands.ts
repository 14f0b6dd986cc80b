import { configRules } from '../../checks/config/rules.ts'
import { dangerOf } from '../../commands/danger.ts'
import { packageOf, unpinnedForms } from '../../commands/fetched-package.ts'
import { folderAt, referencesOf, type Folders } from '../../commands/files-run.ts'
import { isPlainSetup } from '../../commands/plain-setup.ts'
import type { Rule, Severity } from '../../core/finding.ts'
import { folderOf } from '../../core/paths.ts'
import { FormatLimitError, get, itemsOf, textOf, textsOf, type Node } from '../../formats/node.ts'
import { quoted } from '../../secrets/mask.ts'
import { simpleCommands } from '../../shell/commands.ts'
import { shellWord } from '../../shell/options.ts'
import type { Details, Place, SettingReader } from '../place.ts'

export const MAX_SHELL = 128 * 1024

/** The simple commands of a script. Throws `FormatLimitError` for one that is too long or too deep to read. */
export function commandsOf(script: string, line: number): string[][] {
  if (script.length > MAX_SHELL) throw new FormatLimitError('a command is longer than 128 KiB', line)
  try {
    return simpleCommands(script)
  } catch {
    throw new FormatLimitError('a command is nested too deeply to read', line)
  }
}

/** A command as a config gives it: a line of shell, a list of words, or either with separate `args`. */
export function commandLineOf(command: Node | undefined, args?: Node): string {
  const words = (node?: Node) => itemsOf(node).map((item) => shellWord(textOf(get(item, 'value') ?? item) ?? ''))
  const start = command?.kind === 'list' ? words(command) : [textOf(command)?.trim() ?? '']
  return [...start, ...words(args)].join(' ').trim()
}

export function foldersOf({ reading }: Place): Folders {
  return { cwd: reading.root, root: reading.root, own: folderOf(reading.path) }
}

/** Records that `script` runs, with what is dangerous or unpinned in it. Returns its simple commands. */
function grantScript(script: string, node: Node, at: Place, details: Details): string[][] {
  at.spend('shell', script.length, node)
  const commands = commandsOf(script, node.line)
  const packages = commands.flatMap((argv) => packageOf(argv) ?? [])
  const { value = script, key = at.key } = details
  const within = unpinnedForms(value, packages)
  at.grant(node, { standing: 'low', demand: { kind: 'script', text: script }, ...details, value, within })

  const danger = dangerOf(script, commands)
  const says = `${danger}: ${quoted(script)}`
  if (danger) at.grant(node, { rule: configRules.dangerousCommand, key, value: script, says, standing: 'high' })

  // In a hook, a bare `npx prettier` runs the copy that the project's lock file pins.
  const fetched = packages.filter(({ spec, name }) => details.rule === configRules.server || spec !== name)
  for (const { spec, name } of fetched.filter(({ pinned }) => !pinned)) {
    const says = `fetches and runs ${quoted(spec)} with no fixed version`
    at.grant(node, { rule: configRules.unpinned, key, value: name, says, standing: 'low' })
  }
  return commands
}

/** Records that `script` runs, and the files that it runs in turn. */
export function runs(script: string, node: Node, at: Place, details: Details, cwd?: string): void {
  const commands = grantScript(script, node, at, details)
  const folders = foldersOf(at)
  if (cwd !== undefined) folders.cwd = folderAt(cwd, folders)
  for (const reference of referencesOf(script, commands, folders, node.line)) at.reading.references.push(reference)
}

/** A setting that holds one command, perhaps as `{ command, args }`. `when` ends the sentence "runs X ...". */
export function command(when: string, rule: Rule = configRules.command, standing: Severity = 'low'): SettingReader {
  return (node, at) => {
    const script = commandLineOf(get(node, 'command') ?? get(node, 'script') ?? node, get(node, 'args'))
    if (script)
      runs(script, node, at, { rule, standing, says: `runs ${quoted(script)} ${when}` }, textOf(get(node, 'cwd')))
  }
}

/** A setting that holds a list of commands. */
export function commandList(when: string): SettingReader {
  const read = command(when)
  return (node, at) => itemsOf(node).forEach((item) => read(item, at))
}

/** A dev container's command, or its map of named commands. What it runs is the project's build, not an agent file. */
export function lifecycleCommand(when: string): SettingReader {
  return (node, at) => {
    for (const each of node.kind === 'map' ? node.entries.values() : [node]) {
      const script = commandLineOf(each)
      const severity = isPlainSetup(script) ? 'low' : undefined
      if (script)
        grantScript(script, each, at, { rule: configRules.task, severity, says: `runs ${quoted(script)} ${when}` })
    }
  }
}

/** aider's commands, which may start with the language that they are for. */
export function languageCommands(when: string): SettingReader {
  const read = command(when)
  return (node, at) => {
    for (const item of itemsOf(node)) {
      const value = textsOf(item)
        .join(' ')
        .replace(/^[a-z+#]+: /, '')
      read({ kind: 'scalar', line: item.line, value }, at)
    }
  }
}
