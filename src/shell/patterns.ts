import { globMatcher } from '../core/glob.ts'

/**
 * Tests whole strings against a shell pattern, in which `*` also matches `/` and a leading dot. Character classes
 * and extended globs are widened, so that it may match more than the shell would and never less.
 */
export function patternMatcher(pattern: string): (text: string) => boolean {
  const flat = (text: string) => `x${text.replaceAll('/', '\uE000')}`
  const widened = pattern
    .replace(/\[[!^]?\[:\w+:\]\]/g, '?')
    .replace(/@\(([^()]*)\)/g, (_all, choices: string) => `{${choices},${choices}}`.replaceAll('|', ','))
    .replace(/[!?*+]\([^()]*\)/g, '*')
  const matches = globMatcher(flat(widened))
  return (text) => matches(flat(text))
}

export function escapePattern(text: string): string {
  return text.replace(/[[\]]/g, '?').replace(/[*{(]/g, '[$&]')
}

const RANGE = /^(?:(-?\d+)\.\.(-?\d+)|[a-z]\.\.[a-z])(?:\.\.-?\d+)?$/i
/** Numbers in a longer range name nothing that its first ones and its last do not. */
const MAX_RANGE = 64

/** The alternatives of one brace expansion, `{a,b}` or `{1..3}`, still as shell source. */
export function braceAlternatives(source: string): string[] {
  const body = source.slice(1, -1)
  const range = RANGE.exec(body)
  if (range?.[1]) return sequence(Number(range[1]), Number(range[2])).map(String)
  if (range) return sequence(body.charCodeAt(0), body.charCodeAt(3)).map((code) => `\\${String.fromCharCode(code)}`)

  const alternatives = ['']
  let depth = 0
  for (const token of body.match(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|./gs) ?? []) {
    if (token === '{' || token === '(') depth++
    if (token === '}' || token === ')') depth--
    if (token === ',' && depth === 0) alternatives.push('')
    else alternatives[alternatives.length - 1] += token
  }
  return alternatives.length > 1 ? alternatives : [`\\{${body}\\}`]
}

function sequence(from: number, to: number): number[] {
  const length = Math.min(Math.abs(to - from), MAX_RANGE)
  return [...Array.from({ length }, (_, step) => from + step * Math.sign(to - from)), to]
}
