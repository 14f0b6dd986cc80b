import { FormatLimitError } from '../../../formats/node.ts'
import { simpleCommands } from '../../../shell/commands.ts'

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
