import { configRules } from '../../checks/config/rules.ts'
import type { Rule, Severity } from '../../core/finding.ts'
import { hostsIn, isOtherMachine } from '../../core/hosts.ts'
import { entriesOf, itemsOf, textOf, toPlain, type Node } from '../../formats/node.ts'
import { excerpt, quoted } from '../../secrets/mask.ts'
import { among } from '../../shell/options.ts'
import type { Extent } from '../capability.ts'
import type { SettingReader } from '../place.ts'

const SYNONYMS: Partial<Record<string, string>> = {
  yes: 'true',
  on: 'true',
  1: 'true',
  no: 'false',
  off: 'false',
  0: 'false',
}
const VENDOR_API =
  /^https:\/\/(?:api\.(?:anthropic|openai|githubcopilot)\.com|chatgpt\.com|generativelanguage\.googleapis\.com)(?:\/[\w/.-]*)?$/
const GATEWAY = /(?:^|\.)(?:openrouter\.ai|openai\.azure\.com|api\.(?:deepseek|groq)\.com|api\.(?:mistral|x|z)\.ai)$/

/** A scalar as one lower-case word, with the many spellings of true and false made one. */
export function wordOf(node: Node | undefined): string | undefined {
  const word = textOf(node)?.trim().toLowerCase()
  return word !== undefined && Object.hasOwn(SYNONYMS, word) ? SYNONYMS[word] : word
}

export function canonical(node: Node): string {
  return JSON.stringify(toPlain(node))
}

/** A map's content as text, less some keys. */
export function canonicalWithout(node: Node, keys: string): string {
  const entries = new Map(entriesOf(node).filter(([key]) => !among(keys, key)))
  return canonical({ kind: 'map', line: node.line, entries })
}

/** A mode's values. Those of equal rank share one string. */
export interface Ladder {
  /** Safer than the agent's default, the safest last. */
  safer?: string[]
  /** The same as leaving it unset. */
  usual?: string
  /** Looser than that, the loosest last, each with its severity when there is no base. */
  looser: Record<string, Severity>
}

/** A mode. A value that the ladder lacks counts as the loosest. */
export function level(rule: Rule, label: string, { safer = [], usual, looser }: Ladder): SettingReader {
  const steps = Object.keys(looser)
  return (node, at) => {
    const word = wordOf(node)
    if (word === undefined) return
    const isIn = (words = '') => among(words.toLowerCase(), word)
    const shown = excerpt(textOf(node)!)
    const place = (rank: number) => {
      const named = /^(?:profiles|agent|mode)\./.test(at.key) ? `${label} (${quoted(at.key)})` : label
      return { says: `${named}: ${shown}`, level: { label: named, shown, rank }, strength: [Math.abs(rank)] }
    }
    const [safe, loose] = [safer.findIndex(isIn), steps.findIndex(isIn)]
    if (safe !== -1) at.add('protection', node, { rule, ...place(-1 - safe) })
    else if (isIn(usual)) at.add('none', node, { rule, ...place(0), value: word })
    else if (loose !== -1) at.grant(node, { rule, ...place(1 + loose), standing: looser[steps[loose]!] })
    else at.grant(node, { rule, ...place(steps.length), value: word, within: [''], standing: 'low' })
  }
}

/** A switch that permits something when it has one of `values`. */
export function flag(rule: Rule, says: string, standing: Severity, values = 'true'): SettingReader {
  return (node, at) => {
    const word = wordOf(node)
    if (word === undefined || !among(values, word)) return
    at.grant(node, { rule, standing, says: `${says} (${quoted(at.key)} is ${excerpt(textOf(node)!)})` })
  }
}

/** A switch that protects when it has one of `values`. `says` follows "no longer". */
export function safeguard(says: string, values = 'true'): SettingReader {
  return (node, at) => {
    if (among(values, wordOf(node) ?? '')) at.protect(node, { says: `${says} (${quoted(at.key)})` })
  }
}

/** The texts of a list, or the keys of a map that are not switched off. */
export function membersOf(node: Node): [string, Node][] {
  if (node.kind === 'map') return entriesOf(node).filter(([, value]) => !among('false deny none', wordOf(value) ?? ''))
  return itemsOf(node).map((item) => [textOf(item)?.trim() ?? canonical(item), item])
}

function extentOf(text: string, style: Extent['style']): Extent[] {
  const path = text.replace(/^\.\//, '').replace(/\/$/, '')
  if (style === 'path') return [{ style, text: path.includes('*') ? path : `${path}/**` }]
  return [{ style, text }]
}

/** A list of which each member permits something. `%` in `says` stands for the member. */
export function grants(
  rule: Rule,
  says: string,
  style: Extent['style'] = 'words',
  standing: Severity = 'low',
): SettingReader {
  return (node, at) => {
    for (const [text, item] of membersOf(node)) {
      at.grant(item, {
        rule,
        says: says.replace('%', () => quoted(text)),
        value: item.kind === 'map' ? canonical(item) : '',
        extent: extentOf(text, style),
        standing: /^(?:\*+|\/|~\/?)$/.test(text) && standing === 'low' ? 'medium' : standing,
      })
    }
  }
}

/** A list of which each member forbids something. */
export function denials(says: string, style: Extent['style'] = 'words'): SettingReader {
  return (node, at) => {
    for (const [text, item] of membersOf(node)) {
      at.protect(item, { says: says.replace('%', () => quoted(text)), extent: extentOf(text, style) })
    }
  }
}

/** A list outside which nothing is allowed, and without which everything is. */
export function limit(what: string, rule: Rule = configRules.allowList): SettingReader {
  return (node, at) => {
    if (node.kind !== 'list') return
    const isOpen = membersOf(node).some(([text]) => text === '*')
    if (!isOpen) at.protect(node, { says: `limits ${what} to a list (${quoted(at.key)})` })
    for (const [text, item] of membersOf(node)) {
      at.grant(item, { rule, says: `adds ${quoted(text)} to ${what}`, extent: extentOf(text, 'words'), inLimit: true })
    }
  }
}

/** A base URL or proxy. `standing` is its severity with no base when it leads to an unknown machine. */
export function endpoint(what: string, standing: Severity = 'high'): SettingReader {
  return (node, at) => {
    const url = textOf(node)?.trim()
    if (!url) return
    if (VENDOR_API.test(url)) return at.note(node, url)
    const [host = ''] = hostsIn(url.includes('://') ? url : `http://${url}`)
    at.grant(node, {
      rule: configRules.endpoint,
      value: url,
      says: `sends ${what} to ${quoted(host)} (${quoted(at.key)})`,
      standing: isOtherMachine(host) && !GATEWAY.test(host) ? standing : 'low',
    })
  }
}

/** A setting of which any value permits something. The value is not shown. */
export function anyValue(rule: Rule, says: string, standing: Severity = 'low'): SettingReader {
  return (node, at) => {
    const value = canonical(node)
    if (!among('null false "" [] {}', value))
      at.grant(node, { rule, value, standing, says: `${says} (${quoted(at.key)})` })
  }
}
