import { resolve } from 'node:path'
import { DEFAULT_POLICY_PATH } from '../core/own-names.ts'
import { isWithin, relativePath } from '../core/paths.ts'
import { folderTree, type FolderTree } from '../disk/folder-tree.ts'
import { realPath, repositoryRoot } from '../disk/locations.ts'
import { driftThreshold, type Drifted } from '../drift/drift-report.ts'
import { governed } from '../engine/governance.ts'
import { readPolicy } from '../engine/policy.ts'
import { DEFAULT_POLICY, type Policy } from '../policy/policy.ts'
import type { PolicyScope } from '../surface/agent-files.ts'
import { outsidePolicy, readPolicyFile, type ReportOptions } from './options.ts'
import { showProgress, showStage } from './terminal.ts'

const MANY_FILES = 1000

/** Lists a project's folder and reads the policy that holds there, with `--config` and `--fail-on` applied. */
export async function openWorkspace(root: string, options: Omit<ReportOptions, 'format'>, { isTrusted = true } = {}) {
  const tree = listWithProgress(root)
  const { config, failOn, governance } = options
  const written = await (config === undefined ? readPolicy(tree, { governance }) : readPolicyFile(config, governance))
  const own = written.own ?? written
  const isSetAside = !isTrusted && config === undefined && hasWaivers(own)
  const policy = isSetAside ? await governed(withoutWaivers(own), governance) : written
  const configFile = config === undefined ? undefined : realPath(resolve(config))
  const policyPath = configFile && isWithin(root, configFile) ? relativePath(root, configFile) : undefined
  const scope: PolicyScope = { policy: { ...policy, failOn: failOn ?? driftThreshold(policy) }, policyPath }

  /** A policy file that has itself drifted must not excuse the drift. */
  const policyFor = async (drifted: Drifted[]): Promise<Policy> =>
    drifted.some(({ path }) => path === (policyPath ?? DEFAULT_POLICY_PATH))
      ? driftPolicy({ failOn, governance })
      : scope.policy
  return { tree, scope, policyFor, isSetAside }
}

/** The policy for drift where no project's own has a say. */
export async function driftPolicy(options: Omit<ReportOptions, 'format'>): Promise<Policy> {
  const policy = await outsidePolicy(options)
  return { ...policy, failOn: options.failOn ?? driftThreshold(policy) }
}

function hasWaivers({ ignore, allow = {}, rules }: Policy): boolean {
  return (
    [ignore, allow.mcp, allow.plugins].some((list) => list?.length) ||
    Object.values(rules).some((level) => level !== 'high')
  )
}

/** What is left of a policy that may only tighten. A rule set below high could lower a case that is high. */
function withoutWaivers(policy: Policy): Policy {
  const { paths, guard, failOn, source } = policy
  const rules = Object.fromEntries(Object.entries(policy.rules).filter(([, severity]) => severity === 'high'))
  return { ...DEFAULT_POLICY, failOn, paths, rules, guard, source }
}

export function listWithProgress(root: string, isWanted: (folder: string) => boolean = () => true): FolderTree {
  let listed = 0
  const enter = (folder: string) => {
    showProgress('Listing folders', ++listed)
    return isWanted(folder)
  }
  const tree = folderTree(root, { enter })
  if (tree.entries.size >= MANY_FILES) showStage('Finding agent files')
  return tree
}

/** The checkout that the command was started in, or else its folder. */
export function currentProject(): string {
  return repositoryRoot(process.cwd()) ?? process.cwd()
}
