import picomatch from 'picomatch/posix.js'

/** Tests whole strings against a shell pattern, in which `*` also matches `/` and a leading dot. */
export function patternMatcher(pattern: string, nocase = false): (text: string) => boolean {
  if (pattern === '') return (text) => text === ''
  // picomatch gives slashes and dots a meaning that they do not have here.
  const flat = (text: string) => `x${text.replaceAll('/', '\uE000')}`
  const source = flat(pattern.replace(/\*+/g, '*').replaceAll('[!', '[^'))
  const expression = picomatch.makeRe(source, { dot: true, nobrace: true, flags: nocase ? 'is' : 's' })
  return (text) => expression.test(flat(text))
}

export function escapePattern(text: string): string {
  return text.replace(/[\\*?[\]()|]/g, String.raw`\$&`)
}
