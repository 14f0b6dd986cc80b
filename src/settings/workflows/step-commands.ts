import { simpleCommands } from '../../shell/commands.ts'
import { replaceSplices } from './expressions.ts'

/** A `${{ }}` is no shell syntax, so each stands as a variable. */
export function withoutSplices(text: string): string {
  return replaceSplices(text, (source) => (source === 'github.workspace' ? '.' : '$EXPRESSION'))
}

export function commandsInStep(script: string): string[][] {
  return simpleCommands(withoutSplices(script))
}

/** The words of an input that holds command-line arguments, over any number of lines or as a JSON list. */
export function argumentsOf(text: string): string[] {
  const plain = withoutSplices(text)
  const lines = plain.split('\n').filter((line) => !line.trimStart().startsWith('#'))
  const separator = plain.trimStart().startsWith('[')
    ? /(?:"(?:\\.|[^"\\])*"?|[^\s",[\]])+/g
    : /(?:"(?:\\.|[^"\\])*"?|'[^']*'?|[^\s"'])+/g
  return (lines.join('\n').match(separator) ?? []).map((word) => word.replace(/["']/g, ''))
}
