import { AGENTS } from '../../agents/index.ts'
import { createFinding, type Finding } from '../../core/finding.ts'
import { folderOf, foldPath, inFolder, nameOf } from '../../core/paths.ts'
import { surfaceRules } from './rules.ts'

const ORDERS = AGENTS.flatMap(({ name, firstOf }) => (firstOf ? { agent: name, ...firstOf } : []))

interface ShadowingInput {
  /** The files to blame: those that a change adds or renames, or with no base all of them. */
  arrivals: readonly { path: string; text: string }[]
  /** Every agent file there is. */
  paths: Iterable<string>
  inChange: boolean
}

export function checkShadowing({ arrivals, paths, inChange }: ShadowingInput): Finding[] {
  const present = new Map([...paths].map((path) => [foldPath(path), path]))
  const arrived = new Set(inChange ? arrivals.map(({ path }) => path) : [])
  return arrivals.flatMap(({ path, text }) => {
    const folded = foldPath(path)
    for (const { agent, names, replacing } of ORDERS) {
      if (!names.includes(nameOf(folded))) continue
      const [first, hidden] = names.flatMap((name) => present.get(inFolder(folderOf(folded), name)) ?? [])
      const replaces = replacing.includes(nameOf(folded))
      if (first !== path || hidden === undefined) continue
      // If both files arrive together, or the new one names the other, they are meant for different agents.
      if (!replaces && (!inChange || arrived.has(hidden) || text.includes(nameOf(hidden)))) continue
      return createFinding(surfaceRules.shadowing, {
        path,
        severity: replaces && inChange ? 'medium' : 'low',
        message: `${agent} loads this file in place of ${hidden}, whose rules then do not apply.`,
      })
    }
    return []
  })
}
