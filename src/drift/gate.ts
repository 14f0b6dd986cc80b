// Whether drift stops a tool call. The files are hashed again only once one of them has been touched.
import { BASELINE_PATHS } from '../core/own-names.ts'
import { statOf } from '../disk/files.ts'
import { globalBaselineFile, localBaselineFile, type Machine } from '../disk/locations.ts'
import { noted } from '../disk/notes.ts'
import type { DriftCheck } from './compare-now.ts'

export function existingBaselines({ workspace, env }: Machine): string[] {
  const committed = BASELINE_PATHS.map((path) => `${workspace}/${path}`)
  return [...committed, localBaselineFile(workspace) ?? [], globalBaselineFile(env)]
    .flat()
    .filter((file) => statOf(file))
}

export async function driftGate(machine: Machine, cwd: string): Promise<DriftCheck> {
  const baselines = existingBaselines(machine)
  if (baselines.length === 0) return { pinned: [] }
  return noted(machine, 'verified', [cwd, baselines], async () => {
    const { watched, ...answer } = await (await import('./compare-now.ts')).compareNow(machine, cwd)
    return { answer, watched: watched && [...baselines, ...watched] }
  })
}
