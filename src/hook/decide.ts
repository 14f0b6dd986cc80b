import { resolve } from 'node:path'
import { DEFAULT_POLICY_PATH } from '../policy/policy.ts'
import type { Action, Denial } from './action.ts'
import type { DriftCheck } from './drift.ts'
import { judge, type Rules } from './judge.ts'
import { loadIntent, loadPolicy } from './limits.ts'
import { findPlaces, type Places } from './paths/places.ts'
import type { Protection } from './paths/protection.ts'
import { realPath } from './paths/real-path.ts'
import type { ToolCall } from './payload.ts'
import { plainActions } from './plain-call.ts'
import { existingBaselines, readStamp } from './stamp.ts'

/** As given, and relative to the workspace. */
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
  const started = project && project !== here.workspace ? findPlaces(project, env) : here
  // A `cd` into another checkout must not bring another policy with it. A worktree is the same repository.
  return here.gitFolders.at(-1) === started.gitFolders.at(-1) ? here : started
}

/** Each dynamic import here is code that many calls never need, and whose loading would count. */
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
  const intent = files.intent && (await loadIntent(locate(files.intent), files.intent))

  const { pinned, denial } = await driftOf(places, cwd, env)
  if (denial) return { actions: [], denial }

  let protection: Promise<Protection> | undefined
  const protect = async () => {
    const ownFiles = [policyName, files.intent, files.log].flatMap((file) => (file ? locate(file) : []))

    return new (await import('./analysis.ts')).Protection(places, { globs: paths, ownFiles, pinned }, env)
  }
  const rules: Rules = {
    places,
    protection: () => (protection ??= protect()),
    policy: { ...guard, file: policyName, keyPrefix: 'guard.' },
    intent: intent ? { ...intent, file: files.intent!, keyPrefix: '' } : undefined,
  }

  const plain = plainActions(call, cwd, places.workspace)
  if (plain && !(await judge(plain, rules))) return { actions: plain }

  const { actionsOf } = await import('./analysis.ts')
  const actions = await actionsOf(call, { places, protection: await rules.protection(), cwd, env })
  return { actions, denial: await judge(actions, rules) }
}

async function driftOf(places: Places, cwd: string, env: NodeJS.ProcessEnv): Promise<DriftCheck> {
  const baselines = existingBaselines(places, env)
  if (baselines.length === 0) return { pinned: [] }
  const verified = readStamp(places, baselines, cwd)
  if (verified) return verified
  const { loadDrift } = await import('./analysis.ts')
  return (await loadDrift()).checkDrift(places, cwd, env)
}
