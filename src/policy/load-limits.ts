import { LatchError } from '../core/errors.ts'
import type { RuleList } from '../core/finding.ts'
import { smallText, statOf } from '../disk/files.ts'
import { readPlainYaml, type Plain } from '../formats/plain-yaml.ts'
import type { Guard } from './policy.ts'

export interface PolicyLimits {
  paths: string[]
  guard?: Guard
}

const SEVERITY = /^(?:low|medium|high)$/

/** The rule list is large, and most policies name no rule. */
type LoadRules = () => Promise<RuleList>

export async function loadLimits(
  file: string,
  name: string,
  required: boolean,
  loadRules: LoadRules,
): Promise<PolicyLimits> {
  if (!required && !statOf(file, false)) return { paths: [] }
  const text = readText(file, name)
  return (await plainPolicy(text, loadRules)) ?? (await import('./parse.ts')).parsePolicy(text, name, await loadRules())
}

export async function loadIntent(file: string, name: string): Promise<Guard> {
  const text = readText(file, name)
  return plainGuard(readPlainYaml(text)) ?? (await import('./parse.ts')).parseIntent(text, name)
}

function readText(file: string, name: string): string {
  const text = smallText(file)
  if (text === undefined) throw new LatchError(`Cannot read ${name}: it is missing, too large or not a regular file.`)
  return text
}

/** Undefined unless the policy is plainly valid. Saying what is wrong with one is the full parser's job. */
export async function plainPolicy(text: string, loadRules: LoadRules): Promise<PolicyLimits | undefined> {
  const root = readPlainYaml(text)
  if (!hasOnly(root, 'fail-on', 'paths', 'rules', 'ignore', 'guard')) return undefined
  const { 'fail-on': failOn = 'none', paths = [], rules = new Map(), ignore = [], guard } = Object.fromEntries(root)
  const limits = guard === undefined ? undefined : plainGuard(guard)
  if (!isLevel(failOn, 'none') || !isTexts(paths) || (guard !== undefined && !limits)) return undefined
  if (!(rules instanceof Map) || ![...rules.values()].every((level) => isLevel(level, 'off'))) return undefined
  if (!Array.isArray(ignore) || !ignore.every(isIgnoreEntry)) return undefined

  const ids: unknown[] = [...rules.keys(), ...ignore.flatMap((entry) => entry.get('rule') ?? [])]
  const known = ids.length > 0 ? await loadRules() : undefined
  return ids.every((id) => known?.has(id as string)) ? { paths, guard: limits } : undefined
}

function plainGuard(value: Plain | undefined): Guard | undefined {
  return hasOnly(value, 'write', 'run', 'network') && [...value.values()].every(isTexts)
    ? Object.fromEntries(value)
    : undefined
}

function isIgnoreEntry(value: Plain): value is Map<string, Plain> {
  if (!hasOnly(value, 'fingerprint', 'rule', 'path', 'reason') || !isTexts([...value.values()])) return false
  return value.has('reason') && (value.has('fingerprint') || (value.has('rule') && value.has('path')))
}

function hasOnly(value: Plain | undefined, ...keys: string[]): value is Map<string, Plain> {
  return value instanceof Map && [...value.keys()].every((key) => keys.includes(key))
}

function isLevel(value: unknown, other: string): boolean {
  return value === other || (typeof value === 'string' && SEVERITY.test(value))
}

function isTexts(value: Plain): value is string[] {
  return (
    Array.isArray(value) &&
    value.every((item) => typeof item === 'string' && /^[^!]/.test(item) && item === item.trim())
  )
}
