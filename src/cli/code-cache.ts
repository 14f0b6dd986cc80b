// Compiling a bundle takes longer than a hook call's work, so V8's compiled code is kept from one run to the next.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { basename, dirname, isAbsolute, join } from 'node:path'
import { Script } from 'node:vm'
import { isInside } from '../hook/paths/places.ts'
import { realPath, withSlashes } from '../hook/paths/real-path.ts'
import { repositoryRoot } from '../sources/checkout.ts'
import { globalBaselineFile } from '../workspace/locations.ts'

/** The cache holds only functions that have run, since loading them all is slower. Some runs add what they compiled. */
const SHARE_THAT_ADDS = 1 / 8
const MAX_FILES = 24

const folder = attempt(cacheFolder)

/** Compiles `source`, which was made from `bundle`. A cache that cannot be read or written only costs time. */
export function compile(source: string, bundle: string): Script {
  const file = attempt(() => cacheFile(bundle))
  const cachedData = file === undefined ? undefined : attempt(() => readOwn(file))
  const script = new Script(source, { filename: bundle, cachedData })
  const used = cachedData && !script.cachedDataRejected ? cachedData.length : 0
  if (file !== undefined && (used === 0 || Math.random() < SHARE_THAT_ADDS)) {
    process.once('exit', () => attempt(() => save(script, file, used)))
  }
  return script
}

/** V8 checks only the source's length, so the name says which file it was. No program can set a change time back. */
function cacheFile(bundle: string): string | undefined {
  const { ino, size, ctimeMs } = statSync(bundle)
  const name = [basename(bundle, '.js'), process.version, process.arch, ino, size, ctimeMs].join('-')
  return folder && join(folder, name)
}

/** The cache is code that we run, so it may not lie where the agent works or where a commit could supply it. */
function cacheFolder(): string | undefined {
  const named = join(dirname(globalBaselineFile(process.env)), 'code')
  if (!isAbsolute(named)) return undefined
  const real = realPath(named)
  return isInside(withSlashes(process.cwd()), real) || repositoryRoot(real) ? undefined : real
}

/** Under `sudo`, the home folder may be another user's. */
function readOwn(file: string): Buffer | undefined {
  const stats = statSync(file)
  return stats.isFile() && stats.uid === (process.getuid?.() ?? 0) ? readFileSync(file) : undefined
}

function save(script: Script, file: string, sizeBefore: number): void {
  const parent = dirname(file)
  mkdirSync(parent, { recursive: true, mode: 0o700 })
  const code = script.createCachedData()
  if (code.length <= sizeBefore) return

  // Each upgrade leaves files behind. Those still in use come back with the next run.
  const names = readdirSync(parent)
  if (names.length >= MAX_FILES) for (const name of names) rmSync(join(parent, name), { force: true })
  const draft = `${file}.${process.pid}`
  writeFileSync(draft, code, { flag: 'wx', mode: 0o600 })
  renameSync(draft, file)
}

function attempt<Value>(work: () => Value): Value | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}
