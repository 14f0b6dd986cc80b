import type { Rule, Severity } from '../../../core/finding.ts'
import { get, itemsOf, textOf, textsOf, type Node } from '../../../formats/node.ts'
import { folderOf } from '../../../surface/paths.ts'
import { dangerOf } from '../commands/danger.ts'
import { packageOf, unpinnedForms } from '../commands/packages.ts'
import { commandsOf } from '../commands/parse.ts'
import { folderAt, referencesOf, type Folders } from '../commands/references.ts'
import { isPlainSetup } from '../commands/setup.ts'
import type { Details, Place, Reader } from '../reading.ts'
import { configRules } from '../rules.ts'
import { code } from '../secrets.ts'

/** A command as a config gives it: a line of shell, a list of words, or either with separate `args`. */
export function scriptOf(command: Node | undefined, args?: Node): string {
  const words = (node?: Node) => itemsOf(node).map((item) => quoted(textOf(get(item, 'value') ?? item) ?? ''))
  const start = command?.kind === 'list' ? words(command) : [textOf(command)?.trim() ?? '']
  return [...start, ...words(args)].join(' ').trim()
}

function quoted(word: string): string {
  return /^[\w@%+=:,./${}~-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`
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
  const says = `${danger}: ${code(script)}`
  if (danger) at.grant(node, { rule: configRules.dangerousCommand, key, value: script, says, standing: 'high' })

  // In a hook, a bare `npx prettier` runs the copy that the project's lock file pins.
  const fetched = packages.filter(({ spec, name }) => details.rule === configRules.server || spec !== name)
  for (const { spec, name } of fetched.filter(({ pinned }) => !pinned)) {
    const says = `fetches and runs ${code(spec)} with no fixed version`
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
export function command(when: string, rule: Rule = configRules.command, standing: Severity = 'low'): Reader {
  return (node, at) => {
    const script = scriptOf(get(node, 'command') ?? get(node, 'script') ?? node, get(node, 'args'))
    if (script)
      runs(script, node, at, { rule, standing, says: `runs ${code(script)} ${when}` }, textOf(get(node, 'cwd')))
  }
}

/** A setting that holds a list of commands. */
export function commandList(when: string): Reader {
  const read = command(when)
  return (node, at) => itemsOf(node).forEach((item) => read(item, at))
}

/** A dev container's command, or its map of named commands. What it runs is the project's build, not an agent file. */
export function lifecycleCommand(when: string): Reader {
  return (node, at) => {
    for (const each of node.kind === 'map' ? node.entries.values() : [node]) {
      const script = scriptOf(each)
      const severity = isPlainSetup(script) ? 'low' : undefined
      if (script)
        grantScript(script, each, at, { rule: configRules.task, severity, says: `runs ${code(script)} ${when}` })
    }
  }
}

/** aider's commands, which may start with the language that they are for. */
export function languageCommands(when: string): Reader {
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
