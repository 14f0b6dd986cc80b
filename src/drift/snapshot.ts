import { isUtf8 } from 'node:buffer'
import { realpathSync } from 'node:fs'
import { join } from 'node:path'
import { outsideWorktree } from '../agents/catalog.ts'
import { sha256 } from '../core/hash.ts'
import { BASELINE_PATHS } from '../core/own-names.ts'
import { isWithin } from '../core/paths.ts'
import { toText } from '../core/text.ts'
import { distinctBy } from '../core/values.ts'
import { attempt } from '../disk/files.ts'
import { folderTree } from '../disk/folder-tree.ts'
import { realPath } from '../disk/locations.ts'
import type { PolicySource } from '../engine/analysis.ts'
import { readPolicy } from '../engine/policy.ts'
import { credentialsInReach } from '../secrets/files.ts'
import { runsByItself } from '../settings/file-format.ts'
import type { PolicyScope } from '../surface/agent-files.ts'
import { inAnyOrder, scriptsOnly } from '../surface/manifests.ts'
import { countsForScripts, type Loaded } from '../surface/surface.ts'
import type { Report } from '../trust/verdict.ts'
import { driftReport, driftThreshold, type Drifted } from './drift-report.ts'
import { hashFile, isExecutable, readBaselineFile } from './hashed-file.ts'
import { homeFolders, homesInTemp, homesNamedIn, homeVariables, type HomeFolder } from './home-folders.ts'
import { homeFiles, inheritedFiles } from './home.ts'
import { isProgram, shownText, workspaceFiles, type Found } from './inventory.ts'
import type { Keeper } from './tool-managed.ts'

export interface Recorded {
  path: string
  loaded: Loaded
  /** Absent when it could not be read. */
  digest?: string
  /** With secrets masked. Absent for a large or binary file. */
  text?: string
  /** Whether the committed baseline pinned it. */
  committed: boolean
  keeper?: Keeper
  executable?: boolean
}

/** The agent files within a job's reach at one moment. It is plain JSON, and holds no secret value. */
export interface Snapshot extends PolicyScope {
  files: Recorded[]
  /** The variables that said where the home folders are. */
  homes: NodeJS.ProcessEnv
  credentials: string[]
  /** The homes that only the agent's own step is given, and the paths that were recorded there. */
  ofStep?: { homes: HomeFolder[]; paths: string[] }
}

export async function takeSnapshot(workspace: string, env: NodeJS.ProcessEnv, source: PolicySource): Promise<Snapshot> {
  const root = realpathSync.native(workspace)
  const tree = folderTree(root)
  const policy = await readPolicy(tree, source)
  const scope = { policy: { ...policy, failOn: driftThreshold(policy) }, policyPath: source.policyPath }
  const found = filesInReach(root, await workspaceFiles(root, tree, scope), [env])
  const named = found.flatMap(({ loaded, content }) =>
    loaded.kind === 'workflow' && 'digest' in content && content.bytes
      ? homesNamedIn(toText(content.bytes), root, env)
      : [],
  )
  const homes = distinctBy([...named, ...homesInTemp(env)], (home) => JSON.stringify(home))
  const inStepHomes = besides(found, homeFiles(env, homes))
  const ofStep = { homes, paths: inStepHomes.map(({ path }) => path) }
  return { ...snapshotOf([...found, ...inStepHomes], root, scope, env), ofStep }
}

function besides(known: Found[], more: Found[]): Found[] {
  const files = new Set(known.map(({ file }) => file))
  return more.filter(({ file }) => !files.has(file))
}

export function snapshotOf(found: Found[], root: string, scope: PolicyScope, env: NodeJS.ProcessEnv): Snapshot {
  const show = shownText(env)
  // The project's own files come first, while there is room for their text.
  const ordered = found.toSorted((a, b) => Number(Boolean(a.keeper)) - Number(Boolean(b.keeper)))
  const baselines = BASELINE_PATHS.map((name) => attempt(() => readBaselineFile(join(root, name)) ?? new Map()))
  // A damaged baseline may have pinned anything.
  const isCommitted = (path: string) => baselines.some((pins) => 'unreadable' in pins || pins.has(path))
  const files = ordered.map(({ path, file, loaded, content, keeper }) => {
    const read = 'digest' in content && { digest: content.digest, text: show(content.bytes, loaded) }
    return { path, loaded, committed: isCommitted(path), keeper, executable: isExecutable(file), ...read }
  })
  return { ...scope, files, homes: homeVariables(env), credentials: credentialsInReach(root, env) }
}

/** The agent files of the workspace, of the folders above it, and of the home folders that each environment names. */
export function filesInReach(
  root: string,
  inWorkspace: Found[],
  envs: [NodeJS.ProcessEnv, ...NodeJS.ProcessEnv[]],
): Found[] {
  const inside = inWorkspace.map((found) => asLoaded(found, root))
  const outside = [...homeFiles(envs[0], envs.flatMap(homeFolders)), ...inheritedFiles(root, envs[0])]
  return distinctBy([...outside, ...inside], ({ file }) => file)
}

/** Makes the digest cover what an agent takes from the file: no more, and no less. */
function asLoaded(found: Found, root: string): Found {
  const { file, loaded, content } = found
  if ('unreadable' in content || !content.bytes) return found
  if (content.of === 'symlink') {
    const target = hashFile(file, { follow: true })
    const beyond = target && 'digest' in target && !isWithin(root, realPath(file)) ? target.digest : ''
    return { ...found, content: { ...content, digest: sha256(`symlink ${content.digest} ${beyond}`) } }
  }
  // Line ends mean nothing in prose. In a script or a config they can switch a hook off.
  if (loaded.kind === 'instructions' && isUtf8(content.bytes)) {
    return { ...found, content: { ...content, digest: sha256(toText(content.bytes)) } }
  }
  if (!countsForScripts(loaded)) return found
  const scripts = scriptsOnly(toText(content.bytes), loaded.scripts!)
  const digest = sha256(inAnyOrder(scripts))
  return { ...found, content: { digest, bytes: Buffer.from(scripts) } }
}

/**
 * Judges by the policy in the snapshot: the one on disk may be what was tampered with. With `beforeAgent`, no agent has
 * run yet, so it explains no change to its stores or to the home that its step is given.
 */
export async function compareSnapshot(
  snapshot: Snapshot,
  workspace: string,
  env: NodeJS.ProcessEnv,
  since = 'since the watch began',
  beforeAgent = false,
): Promise<Report> {
  const root = realpathSync.native(workspace)
  // A step can point later steps at another home folder, so both the old and the new one are read.
  const inReach = filesInReach(root, await workspaceFiles(root, folderTree(root), snapshot), [snapshot.homes, env])
  const { homes = [], paths: ofStep = [] } = snapshot.ofStep ?? {}
  const inStepHomes = beforeAgent ? besides(inReach, homeFiles(snapshot.homes, [...homes, ...homesInTemp(env)])) : []
  const found = [...inReach, ...inStepHomes]
  const recorded = new Map(snapshot.files.map((file) => [file.path, file]))
  const present = new Set([...found.map(({ path }) => path), ...(beforeAgent ? [] : ofStep)])

  const moved = found.flatMap((one): Drifted | [] => {
    const { path, loaded, content: now, keeper } = one
    const was = recorded.get(path)
    if ('unreadable' in now) return { path, how: 'unreadable', loaded, now }
    const isKnown = [was, recorded.get(outsideWorktree(path))].some(
      (record) => record?.digest === now.digest && runsAsBefore(one, record),
    )
    return isKnown ? [] : { path, how: was ? 'changed' : 'added', loaded, before: was?.text, now, keeper }
  })
  const removed = snapshot.files
    .filter(({ path }) => !present.has(path))
    .map(({ path, loaded, text, keeper }): Drifted => ({ path, how: 'removed', loaded, before: text, keeper }))

  const credentials = () => [...snapshot.credentials, ...credentialsInReach(root, env)]
  const drifted = [...moved, ...removed].map((drift) => ({
    ...drift,
    committed: recorded.get(drift.path)?.committed,
    keeper: beforeAgent && drift.keeper === 'agent' ? undefined : drift.keeper,
  }))
  return driftReport(drifted, { since, policy: snapshot.policy, env, credentials })
}

/** Builds often make scripts executable. That starts only a file which an agent runs for its name alone. */
function runsAsBefore({ file, loaded }: Found, { executable }: Recorded): boolean {
  if (!isProgram(loaded) || isExecutable(file) === executable) return true
  return !executable && !runsByItself(loaded.loadedAt)
}
