/** Stands in where the repository has no owner to suggest. */
const PLACEHOLDER = '@your-org/maintainers'

/** A pattern for exactly this file. What GitHub has no escape for, or a reader could not see, becomes `?`. */
export function patternFor(path: string): string {
  return `/${path.replace(/[ *?[\]]|([\s#\\\p{C}])/gu, (character, unsafe) => (unsafe ? '?' : `\\${character}`))}`
}

/** Lines that win when they are the last in the CODEOWNERS file in force. */
export function linesToPaste(patterns: readonly string[], owners: readonly string[]): string {
  const names = owners.length > 0 ? owners.join(' ') : PLACEHOLDER
  return patterns.map((pattern) => `${pattern} ${names}`).join('\n')
}
