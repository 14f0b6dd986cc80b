import type { Span } from './layer.ts'

/**
 * Returns a finder of the runs of at least `atLeast` characters that match `member`. It jumps that far ahead and looks
 * back, so it reads a fraction of ordinary text, where a regular expression would start again at every letter.
 */
export function runFinder(member: RegExp, atLeast: number): (text: string) => Span[] {
  const known = new Int8Array(0x10000)
  const isMember = (code: number) => (known[code] ||= member.test(String.fromCharCode(code)) ? 1 : -1) === 1
  return (text) => {
    const runs: Span[] = []
    for (let start = 0; start + atLeast <= text.length;) {
      let at = start + atLeast - 1
      while (at >= start && isMember(text.charCodeAt(at))) at--
      if (at < start) {
        at = start + atLeast
        while (at < text.length && isMember(text.charCodeAt(at))) at++
        runs.push({ start, end: at })
      }
      start = at + 1
    }
    return runs
  }
}
