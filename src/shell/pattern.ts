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
