import { resolve } from 'node:path'
import type { Action, Denial } from '../commands/action.ts'
import { findPlaces, type Places } from '../commands/places.ts'
import { realPath } from '../disk/real-path.ts'
import { loadIntent, loadPolicy } from '../policy/load-limits.ts'
import { DEFAULT_POLICY_PATH } from '../policy/policy.ts'
import { firstDenial, type Rules } from './denial.ts'
import { noteDownloads, readDownloads } from './downloads.ts'
import type { DriftCheck } from './drift.ts'
import type { ToolCall } from './payload.ts'
import { Protection } from './protection.ts'
import { existingBaselines, readStamp } from './stamp.ts'
import { actionsOf } from './tools.ts'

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

export async function checkCall(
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

  const ownFiles = [policyName, files.intent, files.log].flatMap((file) => (file ? locate(file) : []))
  const protection = new Protection(places, { globs: paths, ownFiles, pinned }, env)
  const rules: Rules = {
    places,
    protection,
    policy: { ...guard, file: policyName, keyPrefix: 'guard.' },
    intent: intent ? { ...intent, file: files.intent!, keyPrefix: '' } : undefined,
  }

  const downloads = readDownloads(places)
  const actions = await actionsOf(call, { places, protection, downloads, cwd, env })
  const refusal = await firstDenial(actions, rules)
  if (!refusal) noteDownloads(places, actions)
  return { actions, denial: refusal }
}

async function driftOf(places: Places, cwd: string, env: NodeJS.ProcessEnv): Promise<DriftCheck> {
  const baselines = existingBaselines(places, env)
  if (baselines.length === 0) return { pinned: [] }
  // Imported late, because it loads node:crypto.
  return readStamp(places, baselines, cwd) ?? (await import('./drift.ts')).checkDrift(places, cwd, env)
}
