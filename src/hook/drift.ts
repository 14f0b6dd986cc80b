import { dirname, resolve } from 'node:path'
import { classify } from '../agents/catalog.ts'
import type { Denial } from '../commands/action.ts'
import { isInside, shortPath, type Places } from '../commands/places.ts'
import { BASELINE_PATH, BASELINE_PATHS, covers } from '../core/own-files.ts'
import { isInDependency } from '../core/paths.ts'
import { globalBaselineFile, localBaselineFile } from '../disk/locations.ts'
import { driftOnDisk, readBaselineFile } from '../drift/baseline-files.ts'
import { isToolManaged } from '../drift/tool-managed.ts'
import type { Baseline } from '../formats/baseline.ts'
import { nearbyAgentFiles } from './linked.ts'
import { existingBaselines, writeStamp } from './stamp.ts'

const MAX_NAMED = 5

export interface DriftCheck {
  denial?: Denial
  /** The absolute paths that the baselines list. */
  pinned: string[]
}

/** Compares the files that the baselines list, and looks for new ones only where an agent starts looking. */
export async function checkDrift(places: Places, cwd: string, env: NodeJS.ProcessEnv): Promise<DriftCheck> {
  const begun = Date.now()
  const files = existingBaselines(places, env)
  const locate = (path: string) => resolve(places.workspace, path)
  const committed = BASELINE_PATHS.flatMap((path) => {
    const pins = readBaselineFile(locate(path))
    return pins ? { path, pins: lessToolManaged(pins) } : []
  })
  const written = readBaselineFile(localBaselineFile(places.workspace))
  const local = lessToolManaged(written)
  const global = lessToolManaged(readBaselineFile(globalBaselineFile(env)))
  const pinned = [...committed.map(({ pins }) => pins), local, global].flatMap((pins) => [...pins.keys()].map(locate))
  const moved = (pins: Baseline, absentToo: boolean) =>
    [...pins].flatMap(([path, pin]) => {
      const how = driftOnDisk(locate(path), pin)
      return how ? { path, how, absentToo } : []
    })

  const inHome = moved(global, false)
  if (inHome.length > 0) return { pinned, denial: denial(inHome, ' --global') }

  const folders: string[] = []
  const claims = written ? [BASELINE_PATH] : committed.map(({ path }) => path)
  const added = (claims.length > 0 ? foldersDownTo(cwd, places) : [])
    .flatMap((folder) => nearbyAgentFiles(places, folder, folders))
    .filter((file) => !pinned.includes(file))
    .map((file) => ({ path: shortPath(places, file), how: 'added', absentToo: false }))
    .filter(
      ({ path }) =>
        classify(path)?.kind !== 'asset' && !isToolManaged(path) && claims.some((baseline) => covers(baseline, path)),
    )
  const suspects = [...committed.flatMap(({ pins }) => moved(pins, true)), ...moved(local, false), ...added]
  if (suspects.length === 0) {
    writeStamp(places, files, { cwd, pinned, folders }, begun)
    return { pinned }
  }
  const same = (await import('./slow.ts')).asCommitted(places.workspace, suspects)
  const drifted = suspects.filter(({ path }) => !same.has(path))
  return { pinned, denial: drifted.length > 0 ? denial(drifted, '') : undefined }
}

/** Tools rewrite some files by themselves, and of those `baseline check` only warns. */
function lessToolManaged(pins: Baseline | undefined): Baseline {
  return new Map([...(pins ?? [])].filter(([path]) => !isToolManaged(path)))
}

function foldersDownTo(folder: string, places: Places): string[] {
  const isBelow = folder !== places.workspace && isInside(places.workspace, folder) && !isInDependency(`${folder}/`)
  return isBelow ? [...foldersDownTo(dirname(folder), places), folder] : [places.workspace]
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
