// Hashing needs node:crypto, whose loading alone would take a third of a call's time. So, as git does with its index,
// the hook notes how the files stood when it last found no drift, and hashes again once any of them has been touched.
// No program can set a change time back. The note lies in the git folder, where the local baseline is trusted too.
import { existsSync, lstatSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { statOf, type Places } from '../commands/places.ts'
import { BASELINE_PATHS } from '../core/own-files.ts'
import { globalBaselineFile, localBaselineFile } from '../disk/locations.ts'

/** File systems keep time in ticks, so a file that changed this recently could change again unnoticed. */
const FINE_TICK_MS = 20
const COARSE_TICK_MS = 2000

export interface Verified {
  cwd: string
  /** The absolute paths that the baselines list. */
  pinned: string[]
  /** The folders that were searched for new files. */
  folders: string[]
}

const stampFile = ({ gitFolders }: Places) => `${gitFolders[0]}/agent-latch.verified`

export function existingBaselines({ workspace }: Places, env: NodeJS.ProcessEnv): string[] {
  const committed = BASELINE_PATHS.map((path) => `${workspace}/${path}`)
  return [...committed, localBaselineFile(workspace) ?? [], globalBaselineFile(env)].flat().filter(existsSync)
}

function statesOf(baselines: string[], { pinned, folders }: Verified): [string, number, number, number][] {
  return [...baselines, ...pinned, ...folders].flatMap((path) => {
    const own = lstatSync(path, { throwIfNoEntry: false })
    const all = own?.isSymbolicLink() ? [own, statOf(path)] : [own]
    return all.map((stats): [string, number, number, number] => [
      path,
      stats?.ino ?? 0,
      stats?.size ?? 0,
      stats?.ctimeMs ?? 0,
    ])
  })
}

/** What was last verified, if nothing has been touched since. */
export function readStamp(places: Places, baselines: string[], cwd: string): Verified | undefined {
  try {
    if (!statOf(stampFile(places))?.isFile()) return undefined
    const stamp = JSON.parse(readFileSync(stampFile(places), 'utf8')) as Verified & { states: string }
    return stamp.cwd === cwd && stamp.states === statesOf(baselines, stamp).join() ? stamp : undefined
  } catch {
    // A damaged note vouches for nothing, and the files are hashed.
    return undefined
  }
}

export function writeStamp(places: Places, baselines: string[], verified: Verified, begun: number): void {
  const draft = `${stampFile(places)}.${process.pid}`
  try {
    const states = statesOf(baselines, verified)
    if (states.some(([, , , changed]) => changed > begun - (changed % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS)))
      return
    writeFileSync(draft, JSON.stringify({ ...verified, states: states.join() }), { flag: 'wx' })
    renameSync(draft, stampFile(places))
  } catch {
    // With no git folder, or a read-only one, every call hashes.
  }
}
