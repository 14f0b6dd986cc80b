import type { Guard } from '../policy/policy.ts'
import type { Limit } from './limits.ts'

export const NO_KEY = 'No policy key allows this. If it is needed, ask the person to do it.'

export function widen(limit: Limit, key: keyof Guard, entry: string): string {
  const replaces = limit[key] || limit.keyPrefix === '' ? '' : ' (a list there replaces the default)'
  return `To allow it, the person adds ${entry} to \`${limit.keyPrefix}${key}\` in ${limit.file}${replaces}.`
}
