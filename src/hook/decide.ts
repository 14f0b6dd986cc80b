import { resolve } from 'node:path'
import { runInThisContext } from 'node:vm'
import { DEFAULT_POLICY_PATH } from '../policy/policy.ts'
import type { Action, Denial } from './action.ts'
import { checkDrift, pinnedFiles, readBaselines } from './drift.ts'
import { Effects } from './effects.ts'
import { judge } from './judge.ts'
import { loadIntent, loadPolicy } from './limits.ts'
import { findPlaces, isInside, type Places } from './paths/places.ts'
import { Protection } from './paths/protection.ts'
import { realPath } from './paths/real-path.ts'
import type { ToolCall } from './payload.ts'
import { describeTool } from './tools.ts'

/** Most agents let a call run if its hook times out, so we give up first. */
const TIME_LIMIT_MS = 5000

export interface HookFiles {
  config?: string
  intent?: string
  log?: string
}

export interface Decision {
  actions: Action[]
  denial?: Denial
}

export function placesOf(call: ToolCall, env: NodeJS.ProcessEnv): Places {
  const here = findPlaces(call.cwd ?? '.', env)
  const project = call.project ?? env.CLAUDE_PROJECT_DIR ?? env.GEMINI_PROJECT_DIR
  const started = project ? findPlaces(project, env) : here
  // A `cd` into another checkout must not bring another policy with it. A worktree is the same repository.
  return here.gitFolders.at(-1) === started.gitFolders.at(-1) ? here : started
}

export async function decide(
  call: ToolCall,
  places: Places,
  files: HookFiles,
  env: NodeJS.ProcessEnv,
): Promise<Decision> {
  const cwd = realPath(resolve(call.cwd ?? '.'))
  const locate = (file: string) => resolve(places.workspace, file)
  const policyName = files.config ?? DEFAULT_POLICY_PATH
  const { paths, guard } = await loadPolicy(locate(policyName), policyName, files.config !== undefined)
  const policy = { ...guard, file: policyName, keyPrefix: 'guard.' }
  const intent =
    files.intent === undefined
      ? undefined
      : { ...(await loadIntent(locate(files.intent), files.intent)), file: files.intent, keyPrefix: '' }

  const baselines = readBaselines(places, env)
  const drift = await checkDrift(places, cwd, baselines)
  if (drift) return { actions: [], denial: drift }

  const named = [policyName, files.intent, files.log].flatMap((file) =>
    file ? [locate(file), realPath(locate(file))] : [],
  )
  const ownFiles = [...named, ...ownCode(places)]
  const protection = new Protection(places, { globs: paths, ownFiles, pinned: pinnedFiles(places, baselines) }, env)
  const effects = new Effects(places, protection, cwd, env)
  withinTimeLimit(() => describeTool(call, effects))
  return { actions: effects.actions, denial: await judge(effects.actions, { places, protection, policy, intent }) }
}

/** Our package, or only its bundles if the workspace is that package, and the link by which it was started. */
function ownCode({ workspace }: Places): string[] {
  const bundles = realPath(import.meta.dirname)
  const root = resolve(bundles, '..')
  return [
    root.endsWith('/agent-latch') && !isInside(root, workspace) ? root : bundles,
    resolve(process.argv[1] ?? bundles),
  ]
}

/** Only a script's timeout can stop work that never yields. */
function withinTimeLimit(work: () => void): void {
  Object.assign(globalThis, { agentLatchWork: work })
  runInThisContext('agentLatchWork()', { timeout: TIME_LIMIT_MS })
}
