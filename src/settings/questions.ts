// What the walk, the checks and the hook ask about a config.
import { referencesOf } from '../commands/files-run.ts'
import type { FileVersions, Reference } from '../core/file-versions.ts'
import { repeatedKey, type FormatError } from '../formats/node.ts'
import type { SettingsFile } from './place.ts'
import { readSettingsFile } from './read.ts'
import { commandsOf } from './readers/commands.ts'

/** The files that a config names as instructions or settings, and the scripts that its commands run. */
export function configReferences(path: string, text: string): Reference[] {
  return readSettingsFile(path, text).references
}

/** What a line of shell that starts in the folder `from`, such as a package script, runs in turn. */
export function commandReferences(script: string, from: string, line: number): Reference[] {
  return referencesOf(script, commandsOf(script, line), { cwd: from, root: from, own: from }, line)
}

/** Whether a file that agents share with an editor or an application differs in anything that concerns them. */
export function agentSettingsChanged({ path, before, after }: FileVersions): boolean {
  if (before === after) return false
  const [old, current] = [readSettingsFile(path, before), readSettingsFile(path, after)]
  return Boolean(old.fault ?? current.fault ?? newRepeat(old, current)) || summaryOf(old) !== summaryOf(current)
}

function summaryOf({ capabilities }: SettingsFile): string {
  const facts = capabilities.map(({ effect, key, value, extent, strength }) =>
    JSON.stringify([effect, key, value, extent, strength]),
  )
  return [...new Set(facts)].sort().join('\n')
}

/** The first key that `after` repeats more often than `before` did. */
export function newRepeat(before: SettingsFile, after: SettingsFile): FormatError | undefined {
  const old = before.repeats.map(({ keys }) => JSON.stringify(keys))
  for (const { keys, line } of after.repeats) {
    const at = old.indexOf(JSON.stringify(keys))
    if (at === -1) return repeatedKey(keys.at(-1)!, line)
    old.splice(at, 1)
  }
  return undefined
}
