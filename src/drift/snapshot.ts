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
import { readPolicy } from '../engine/policy.ts'
import { credentialsInReach } from '../secrets/files.ts'
import { inAnyOrder, scriptsOnly } from '../surface/manifests.ts'
import { countsForScripts, type Loaded } from '../surface/surface.ts'
import type { PolicyScope } from '../surface/walk.ts'
import type { Report } from '../trust/verdict.ts'
import { driftReport, driftThreshold, type Drifted } from './drift-report.ts'
import { hashFile, readBaselineFile } from './hashed-file.ts'
import { homeFiles, homeVariables, inheritedFiles } from './home.ts'
import { shownText, workspaceFiles, type Found } from './inventory.ts'
import { isToolManaged } from './tool-managed.ts'

export interface Recorded {
  path: string
  loaded: Loaded
  /** Absent when it could not be read. */
  digest?: string
  /** With secrets masked. Absent for a large or binary file. */
  text?: string
  /** Whether the committed baseline pinned it. */
  committed: boolean
}

/** The agent files within a job's reach at one moment. It is plain JSON, and holds no secret value. */
export interface Snapshot extends PolicyScope {
  files: Recorded[]
  /** The variables that said where the home folders are. */
  homes: NodeJS.ProcessEnv
  credentials: string[]
}

export async function takeSnapshot(workspace: string, env: NodeJS.ProcessEnv, policyPath?: string): Promise<Snapshot> {
  const root = realpathSync.native(workspace)
  const tree = folderTree(root)
  const policy = await readPolicy(tree, policyPath)
  const scope = { policy: { ...policy, failOn: driftThreshold(policy) }, policyPath }
  return snapshotOf(filesInReach(root, await workspaceFiles(root, tree, scope), [env]), root, scope, env)
}

export function snapshotOf(found: Found[], root: string, scope: PolicyScope, env: NodeJS.ProcessEnv): Snapshot {
  const show = shownText(env)
  // The project's own files come first, while there is room for their text.
  const ordered = found.toSorted((a, b) => Number(isToolManaged(a.path)) - Number(isToolManaged(b.path)))
  const baselines = BASELINE_PATHS.map((name) => attempt(() => readBaselineFile(join(root, name)) ?? new Map()))
  // A damaged baseline may have pinned anything.
  const isCommitted = (path: string) => baselines.some((pins) => 'unreadable' in pins || pins.has(path))
  const files = ordered.map(({ path, loaded, content }) => {
    const read = 'digest' in content && { digest: content.digest, text: show(content.bytes, loaded) }
    return { path, loaded, committed: isCommitted(path), ...read }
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
  const outside = [...envs.flatMap((env) => homeFiles(env, envs[0])), ...inheritedFiles(root, envs[0])]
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

/** Judges by the policy in the snapshot: the one on disk may be what was tampered with. */
export async function compareSnapshot(
  snapshot: Snapshot,
  workspace: string,
  env: NodeJS.ProcessEnv,
  since = 'since the watch began',
): Promise<Report> {
  const root = realpathSync.native(workspace)
  // A step can point later steps at another home folder, so both the old and the new one are read.
  const found = filesInReach(root, await workspaceFiles(root, folderTree(root), snapshot), [snapshot.homes, env])
  const recorded = new Map(snapshot.files.map((file) => [file.path, file]))
  const present = new Set(found.map(({ path }) => path))

  const moved = found.flatMap(({ path, loaded, content: now }): Drifted | [] => {
    const was = recorded.get(path)
    if ('unreadable' in now) return { path, how: 'unreadable', loaded, now }
    const isKnown = [was, recorded.get(outsideWorktree(path))].some((record) => record?.digest === now.digest)
    return isKnown ? [] : { path, how: was ? 'changed' : 'added', loaded, before: was?.text, now }
  })
  const removed = snapshot.files
    .filter(({ path }) => !present.has(path))
    .map(({ path, loaded, text }): Drifted => ({ path, how: 'removed', loaded, before: text }))

  const credentials = () => [...snapshot.credentials, ...credentialsInReach(root, env)]
  const drifted = [...moved, ...removed].map((drift) => ({ ...drift, committed: recorded.get(drift.path)?.committed }))
  return driftReport(drifted, { since, policy: snapshot.policy, env, credentials })
}
