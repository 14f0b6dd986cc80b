import { isNetworkClient } from '../../commands/interpreted.ts'
import { hostsIn, isLocal } from '../../core/hosts.ts'
import type { Guard } from '../../policy/policy.ts'
import type { Capability, Demand } from '../../settings/capability.ts'
import { includes } from '../../settings/coverage.ts'
import { commandsOf } from '../../settings/readers/commands.ts'
import { among } from '../../shell/options.ts'
import { unwrap } from '../../shell/wrappers.ts'
import { configRules } from './rules.ts'

const HARMLESS = 'true false : echo printf cd pwd test [ exit'
const CHAINS = /[;&|`\n]|[$<]\(/

/** Those of a skill's capabilities that the policy's `guard` would not allow. */
export function beyondGuard(capabilities: Capability[], guard: Guard): Capability[] {
  return capabilities.flatMap((capability) => {
    const limit = capability.demand && brokenLimit(capability.demand, guard)
    const says = `${capability.says}, which the policy's \`guard.${limit}\` does not allow`
    return limit ? [{ ...capability, rule: configRules.exceedsGuard, says }] : []
  })
}

function brokenLimit({ kind, text }: Demand, { run, network, write }: Guard): keyof Guard | undefined {
  if (kind === 'write') return write && !mayWrite(write, text) ? 'write' : undefined
  if (kind === 'network') return network && !mayReach(network, text) ? 'network' : undefined

  const commands = kind === 'run' ? [text.split(/\s+/)] : commandsOf(text, 1)
  if (run && (!mayRun(run, commands) || (kind === 'run' && CHAINS.test(text)))) return 'run'
  const hosts = hostsIn(text)
  const isOpenEnded = kind === 'run' && text.includes('*') && hosts.length === 0
  if (isOpenEnded && (text === '*' || commands.some(isNetworkClient))) hosts.push('*')
  if (network && !hosts.every((host) => mayReach(network, host))) return 'network'
  return write && text === '*' && !mayWrite(write, '**') ? 'write' : undefined
}

function mayWrite(globs: string[], pattern: string): boolean {
  return globs.some((glob) =>
    [glob, `${glob.replace(/\/$/, '')}/**`].some((text) => includes({ style: 'path', text }, pattern)),
  )
}

function mayReach(hosts: string[], host: string): boolean {
  return isLocal(host) || hosts.some((text) => includes({ style: 'words', text: text.toLowerCase() }, host))
}

function mayRun(prefixes: string[], commands: string[][]): boolean {
  const allowed = prefixes.map((prefix) => prefix.trim().split(/\s+/))
  let wrappedByAllowed: string | undefined
  return commands.every((argv) => {
    const wrapped = unwrap(argv)
    const isListed =
      argv.join(' ') === wrappedByAllowed || allowed.some((words) => words.every((word, at) => argv[at] === word))
    wrappedByAllowed = isListed ? wrapped?.command.join(' ') : undefined
    return isListed || wrapped?.plain || among(HARMLESS, argv[0]!)
  })
}
