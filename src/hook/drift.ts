import { resolve } from 'node:path'
import { BASELINE_PATHS, covers, type Baseline } from '../checks/drift/baseline.ts'
import { classify } from '../surface/catalog.ts'
import { isInDependency } from '../surface/paths.ts'
import { driftOnDisk, globalBaselineFile, localBaselineFile, readBaselineFile } from '../workspace/baseline-files.ts'
import type { Denial } from './action.ts'
import { nearbyAgentFiles } from './paths/linked.ts'
import { shortPath, type Places } from './paths/places.ts'

const MAX_NAMED = 5

export interface Baselines {
  /** By their path in the repository. */
  committed: Map<string, Baseline>
  local?: Baseline
  global?: Baseline
}

export function readBaselines({ workspace }: Places, env: NodeJS.ProcessEnv): Baselines {
  const committed = new Map<string, Baseline>()
  for (const path of BASELINE_PATHS) {
    const baseline = readBaselineFile(`${workspace}/${path}`)
    if (baseline) committed.set(path, baseline)
  }
  return {
    committed,
    local: readBaselineFile(localBaselineFile(workspace)),
    global: readBaselineFile(globalBaselineFile(env)),
  }
}

export function pinnedFiles({ workspace }: Places, { committed, local, global }: Baselines): string[] {
  const paths = [...committed.values(), local, global].flatMap((baseline) => [...(baseline?.keys() ?? [])])
  // Which parts of a shared file count is told from the write itself.
  return paths.filter((path) => !classify(path)?.shared).map((path) => resolve(workspace, path))
}

/** Compares the files that the baselines list, and looks for new ones only where an agent starts looking. */
export async function checkDrift(places: Places, cwd: string, baselines: Baselines): Promise<Denial | undefined> {
  const { committed, local, global } = baselines
  const moved = (baseline: Baseline | undefined, absentToo: boolean) =>
    [...(baseline ?? [])].flatMap(([path, pin]) => {
      // An install changes these, and `baseline check` only warns of it.
      if (baseline === local && isInDependency(path)) return []
      const how = driftOnDisk(resolve(places.workspace, path), pin)
      return how ? [{ path, how, absentToo }] : []
    })

  const inHome = moved(global, false)
  if (inHome.length > 0) return denial(inHome, ' --global')

  const suspects = [
    ...[...committed.values()].flatMap((baseline) => moved(baseline, true)),
    ...moved(local, false),
    ...unlisted(places, cwd, baselines).map((path) => ({ path, how: 'added', absentToo: false })),
  ]
  if (suspects.length === 0) return undefined
  const same = (await import('./slow.ts')).asCommitted(places.workspace, suspects)
  const drifted = suspects.filter(({ path }) => !same.has(path))
  return drifted.length > 0 ? denial(drifted, '') : undefined
}

function unlisted(places: Places, cwd: string, { committed, local }: Baselines): string[] {
  if (committed.size === 0 && !local) return []
  const names = shortPath(places, cwd).split('/')
  const below = /^[./]$|^$/.test(names[0]!) ? [] : names.map((_, at) => names.slice(0, at + 1).join('/'))
  const lists = [...committed.values(), local]
  return ['', ...below]
    .flatMap((folder) => nearbyAgentFiles(places, resolve(places.workspace, folder)))
    .map((path) => shortPath(places, path))
    .filter((path) => !lists.some((list) => list?.has(path)) && classify(path)?.kind !== 'asset')
    .filter((path) => (local ? covers('', path) : [...committed.keys()].some((baseline) => covers(baseline, path))))
}

function denial(drifted: { path: string; how: string }[], flag: string): Denial {
  const named = drifted.slice(0, MAX_NAMED).map(({ path, how }) => `${path} (${how})`)
  const more = drifted.length > MAX_NAMED ? ` and ${drifted.length - MAX_NAMED} more` : ''
  return {
    what: `go on while agent files have drifted from the baseline: ${named.join(', ')}${more}`,
    advice:
      `Stop and tell the person. In their own terminal they review it with \`agent-latch baseline check${flag}\`, ` +
      `then undo the change or accept it with \`agent-latch baseline write${flag}\`.`,
  }
}
