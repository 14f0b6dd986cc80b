import { UNKNOWN } from './marks.ts'
import { Options, programName } from './options.ts'
import type { Call, System } from './system.ts'
import { XARGS_VALUED } from './wrappers.ts'

/** The commands that `xargs` or `parallel` makes of its input. */
export function xargsCommands({ argv, input, cwd }: Call, command: string[], system: System): string[][] {
  const options = new Options(argv.slice(1), XARGS_VALUED, true)
  const [file] = options.values('-a --arg-file')
  const text = (file === undefined ? input : system.read(file, cwd)).trim() || UNKNOWN
  const lines = [...new Set(text.split('\n'))]
  const [slot = options.has('-i --replace') ? '{}' : undefined] = options.values('-I -J --replace')
  if (programName(argv[0]!) === 'parallel') return parallelCommands(command, lines)
  if (slot) return lines.map((line) => command.map((word) => word.replaceAll(slot, () => line)))
  if (options.has('-0 --null -d --delimiter')) return [[...command, ...lines]]
  return [[...command, ...text.split(/\s+/).map((word) => word.replace(/["']/g, ''))]]
}

function parallelCommands(words: string[], lines: string[]): string[][] {
  const split = words.indexOf(':::')
  const template = words.slice(0, split === -1 ? undefined : split).join(' ')
  const script = template.includes('{}') ? template : `${template} {}`
  const items = split === -1 ? lines : words.slice(split + 1)
  return items.map((item) => ['sh', '-c', script.replaceAll('{}', () => item)])
}
