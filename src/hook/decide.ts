import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { DEFAULT_POLICY_PATH } from '../policy/policy.ts'
import type { Action, Denial } from './action.ts'
import { judge, type Rules } from './judge.ts'
import { loadIntent, loadPolicy } from './limits.ts'
import { findPlaces, type Places } from './paths/places.ts'
import type { Protection } from './paths/protection.ts'
import { realPath } from './paths/real-path.ts'
import type { ToolCall } from './payload.ts'
import { plainActions } from './plain-call.ts'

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
export async function decide(call: ToolCall, places: Places, files: HookFiles, env: NodeJS.ProcessEnv): Promise<Decision> {
  const cwd = realPath(resolve(call.cwd ?? '.'))
  const locate = (file: string) => resolve(places.workspace, file)
  const policyName = files.config ?? DEFAULT_POLICY_PATH
  const { paths, guard } = await loadPolicy(locate(policyName), policyName, files.config !== undefined)
  const intent = files.intent && (await loadIntent(locate(files.intent), files.intent))

  const drift = mayHaveBaseline(places, env) ? await import('./drift.ts') : undefined
  const baselines = drift?.readBaselines(places, env)
  const drifted = baselines && (await drift?.checkDrift(places, cwd, baselines))
  if (drifted) return { actions: [], denial: drifted }

  let protection: Promise<Protection> | undefined
  const protect = async () => {
    const ownFiles = [policyName, files.intent, files.log].flatMap((file) => (file ? locate(file) : []))
    const pinned = (baselines && drift?.pinnedFiles(places, baselines)) ?? []
    return new (await import('./paths/protection.ts')).Protection(places, { globs: paths, ownFiles, pinned }, env)
  }
  const rules: Rules = {
    places,
    protection: () => (protection ??= protect()),
    policy: { ...guard, file: policyName, keyPrefix: 'guard.' },
    intent: intent ? { ...intent, file: files.intent!, keyPrefix: '' } : undefined,
  }

  const plain = plainActions(call, cwd, places.workspace)
  if (plain && !(await judge(plain, rules))) return { actions: plain }

  const { actionsOf } = await import('./tools.ts')
  const actions = await actionsOf(call, { places, protection: await rules.protection(), cwd, env })
  return { actions, denial: await judge(actions, rules) }
}

function mayHaveBaseline({ workspace, home, gitFolders }: Places, env: NodeJS.ProcessEnv): boolean {
  return [
    `${workspace}/.github/agent-latch.sha256`,
    `${workspace}/.codex/agents-md.sha256`,
    `${gitFolders[0]}/agent-latch.sha256`,
    `${env.XDG_STATE_HOME || `${home}/.local/state`}/agent-latch/global.sha256`,
  ].some((file) => existsSync(file))
}
