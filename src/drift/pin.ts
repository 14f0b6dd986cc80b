// Works out what a job's hook holds the agent to, once `restore` has run.
import { join } from 'node:path'
import { isAttributesFile } from '../core/file-kinds.ts'
import { isWithin } from '../core/paths.ts'
import type { Tree } from '../core/tree.ts'
import { smallText } from '../disk/files.ts'
import { gitTree } from '../disk/git-tree.ts'
import { gitAnswer } from '../disk/git.ts'
import { gitFolder } from '../disk/locations.ts'
import { asCheckedOut, type Blob } from '../disk/plain-git.ts'
import type { PolicySource } from '../engine/analysis.ts'
import { readPolicy } from '../engine/policy.ts'
import { agentFilesOf } from '../surface/agent-files.ts'
import { countsForScripts } from '../surface/surface.ts'
import { homeFolders, homesNamedIn } from './home-folders.ts'
import { stateOf, stateOnDisk, type Pin } from './pin-plugin.ts'

interface PinRequest extends PolicySource {
  root: string
  /** Unknown where the gate ran in another job. The checkout is then taken to be that commit. */
  headSha?: string
  baseSha: string
  /** What actions/checkout takes by default: the default branch, or the event's own merge commit. */
  eventSha?: string
  trunk?: string
  /** The paths that `restore` changed. */
  restored: string[]
  byMaintainers: boolean
  treeAt: (commit: string) => Promise<Tree>
}

/** Undefined where the workspace is no git checkout. */
export async function pinOf(request: PinRequest): Promise<Pin | undefined> {
  const { root, baseSha, eventSha, trunk, restored, byMaintainers, treeAt } = request
  const current = gitFolder(root) && gitAnswer(root, ['rev-parse', '--quiet', '--verify', 'HEAD'])
  if (!current) return undefined
  const { headSha = current } = request
  const base = await treeAt(baseSha)
  const [own, judged] = [gitTree(root, current), current === headSha || byMaintainers ? base : await treeAt(headSha)]

  const paths = await differing(base, own, restored)
  const written = await checkedOutBytes(root, own, paths)
  const states = await Promise.all([
    ...paths.map((path) => stateIn(own, path, written.get(path))),
    // `restore` never saw the judged commit, so a later checkout of it brings its own agent files.
    ...(judged === base ? [] : await differing(base, judged, await wholeAgentFiles(base, judged, request))).map(
      (path) => stateIn(judged, path),
    ),
  ])
  const undone = states.filter(([path, state]) => state !== stateOnDisk(root, path))
  return { root, commits: [headSha, baseSha, eventSha ?? []].flat(), trunk, undone }
}

/** Claude Code's config folder in this job, and any other that the workflow gives to a step. */
export function claudeHomes(root: string, env: NodeJS.ProcessEnv): string[] {
  const workflow = /\.github\/workflows\/[^@]+/.exec(env.GITHUB_WORKFLOW_REF ?? '')?.[0]
  const named = homesNamedIn((workflow && smallText(join(root, workflow))) ?? '', root, env)
  return [...homeFolders(env), ...named]
    .filter(({ standsFor }) => standsFor === '' || standsFor === '.claude')
    .map(({ folder, standsFor }) => (standsFor === '' ? join(folder, '.claude') : folder))
    .filter((folder) => !isWithin(root, folder))
}

/** The base's own text is never a sign of tampering: claude-code-action puts some of the base's files back itself. */
async function differing(base: Tree, other: Tree, paths: string[]): Promise<string[]> {
  const changed = paths.filter((path) => base.entries.get(path)?.id !== other.entries.get(path)?.id)
  const states = await Promise.all(changed.map((path) => Promise.all([stateIn(base, path), stateIn(other, path)])))
  return states.flatMap(([[path, before], [, after]]) => (before === after ? [] : path))
}

async function stateIn(tree: Tree, path: string, written?: Buffer): Promise<Pin['undone'][number]> {
  const entry = tree.entries.get(path)
  return [path, stateOf(written ?? (entry && entry.kind !== 'submodule' ? await tree.read(entry) : undefined))]
}

/** The change's own `.gitattributes` decide which bytes git would write. */
async function checkedOutBytes(root: string, tree: Tree, paths: string[]): Promise<Map<string, Buffer>> {
  if (paths.length === 0) return new Map()
  const wanted = new Set(paths)
  const entries = [...tree.entries.values()].filter(
    ({ path, kind }) => kind === 'file' && (wanted.has(path) || isAttributesFile(path)),
  )
  const contents = await Promise.all(entries.map((entry) => tree.read(entry)))
  const blobs = entries.flatMap(({ path, id }, at): Blob | [] => {
    const bytes = contents[at]!
    return 'unreadable' in bytes ? [] : { path, id: id!, bytes }
  })
  return new Map(asCheckedOut(root, blobs).map((bytes, at) => [blobs[at]!.path, bytes]))
}

async function wholeAgentFiles(base: Tree, head: Tree, source: PolicySource): Promise<string[]> {
  const scope = { policy: await readPolicy(base, source), policyPath: source.policyPath }
  const surfaces = await Promise.all([base, head].map((tree) => agentFilesOf(tree, scope)))
  return [...new Map(surfaces.flatMap(({ files }) => [...files]))].flatMap(([path, loaded]) =>
    loaded.shared || loaded.kind === 'workflow' || countsForScripts(loaded) ? [] : path,
  )
}
