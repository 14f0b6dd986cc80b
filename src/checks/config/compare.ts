import type { Capability } from '../../agents/vocabulary.ts'
import type { Node } from '../../formats/node.ts'
import { coveredBy } from '../../settings/coverage.ts'
import type { SettingsFile } from '../../settings/place.ts'

/** What `after` permits and `before` did not. A changed mode is reported as `from -> to`. */
export function gained(before: SettingsFile, after: SettingsFile): Capability[] {
  const isCovered = coveredBy(before.capabilities)
  const isOld = (capability: Capability) => isCovered(capability) || wasDefault(capability, before)
  const oldLevels = loosestLevels(before)
  const oldLimits = new Set(protectionsOf(before).map(({ key }) => key))

  return after.capabilities.flatMap((capability) => {
    const { effect, key, level, inLimit } = capability
    const old = oldLevels.get(key)
    const isNewGrant = effect === 'grant' && !isOld(capability) && (!inLimit || oldLimits.has(key))
    if (!level) return isNewGrant ? [capability] : []
    const says = `${level.label}: ${old?.shown ?? 'unset'} -> ${level.shown}`
    return isNewGrant || (old && level.rank > old.rank) ? [{ ...capability, says }] : []
  })
}

/** The protections of `before` that `after` lacks, each placed at the nearest key that is left. */
export function lost(before: SettingsFile, after: SettingsFile, alreadyTold: Capability[]): Capability[] {
  const isKept = coveredBy(after.capabilities)
  const toldModes = new Set(alreadyTold.filter(({ level }) => level).map(({ key }) => key))
  return protectionsOf(before)
    .filter(({ owner, key }) => (owner === undefined || after.owners.has(owner)) && !toldModes.has(key))
    .filter((capability) => !isKept(capability))
    .map((capability) => {
      const { level, key, node } = capability
      const says = level ? `${level.label}: ${level.shown} -> unset` : capability.says
      return { ...capability, says, node: { ...node, line: nearestLine(after, key) } }
    })
}

/** Some values, such as a selected profile, are read twice. Each should give one finding. */
export function withoutRepeats(capabilities: Capability[]): Capability[] {
  const seen = new Map<Node, Set<string>>()
  return capabilities.filter(({ node, power, value, extent }) => {
    const told = seen.get(node) ?? new Set()
    const id = JSON.stringify([power, value, extent])
    if (told.has(id)) return false
    seen.set(node, told.add(id))
    return true
  })
}

function wasDefault({ byDefault, key, value }: Capability, before: SettingsFile): boolean {
  if (!byDefault || before.fault) return false
  return !protectionsOf(before).some((old) => old.key === key && (old.value === value || /[*?]/.test(old.value)))
}

function protectionsOf({ capabilities }: SettingsFile): Capability[] {
  return capabilities.filter(({ effect }) => effect === 'protection')
}

function loosestLevels({ capabilities }: SettingsFile) {
  const levels = new Map<string, Capability['level']>()
  for (const { key, level } of capabilities) {
    if (level && level.rank > (levels.get(key)?.rank ?? -Infinity)) levels.set(key, level)
  }
  return levels
}

function nearestLine({ lines }: SettingsFile, key: string): number {
  const steps = key.split('.', 10)
  const keys = steps.map((_, index) => steps.slice(0, index + 1).join('.'))
  return lines.get(keys.findLast((known) => lines.has(known)) ?? '') ?? 1
}
