import { createFinding, type Finding } from '../../core/finding.ts'
import { folderOf, foldPath, inFolder, nameOf } from '../../core/paths.ts'
import { surfaceRules } from './rules.ts'

interface Order {
  agent: string
  /** The agent loads the first of these that a folder holds, and no other. */
  names: string[]
  /** The names that people add in order to replace another, rather than to serve a second agent. */
  replacing: string[]
}

const ORDERS: Order[] = [
  { agent: 'Codex', names: ['agents.override.md', 'agents.md'], replacing: ['agents.override.md'] },
  { agent: 'Claude Code', names: ['claude.md', 'agents.md'], replacing: [] },
  {
    agent: 'Zed',
    names: [
      '.rules',
      '.cursorrules',
      '.windsurfrules',
      '.clinerules',
      'agent.md',
      'agents.md',
      'claude.md',
      'gemini.md',
    ],
    replacing: ['.rules', 'agent.md'],
  },
]

export interface ShadowingInput {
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
      // Two files that arrive together, or one that points to the other, serve two agents.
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
