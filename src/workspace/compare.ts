import { realpathSync } from 'node:fs'
import type { Report } from '../report/report.ts'
import { folderTree } from '../sources/folder.ts'
import { credentialsInReach } from './credentials.ts'
import { driftReport, type Drifted } from './drift-report.ts'
import { workspaceFiles } from './inventory.ts'
import { outsideWorktree } from './paths.ts'
import { filesInReach, type Snapshot } from './snapshot.ts'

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
