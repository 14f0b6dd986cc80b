import { foldCauses, withSharedFingerprints } from '../checks/causes.ts'
import { foldGaps } from '../checks/owners/uncovered.ts'
import { RULES } from '../checks/rules.ts'
import { surfaceRules } from '../checks/surface/rules.ts'
import { entriesWith } from '../core/entries.ts'
import { LatchError } from '../core/errors.ts'
import { createFinding, type Finding } from '../core/finding.ts'
import { DEFAULT_POLICY_PATH } from '../core/own-names.ts'
import { toText } from '../core/text.ts'
import { readRegular, type Tree, type Unreadable } from '../core/tree.ts'
import { accountOf, type Accounted, type Coverage } from '../policy/account.ts'
import { applyPolicy } from '../policy/apply.ts'
import { DEFAULT_POLICY, PolicyError, type Policy } from '../policy/policy.ts'
import type { AnalysisOptions, PolicySource } from './analysis.ts'
import { governed, type Governance } from './governance.ts'

const NEAR_NAME = /^(?:\.?github\/)?\.?agent[-_. ]?latch(?:rc|[-_.](?:config|policy))?(?:\.(?:ya?ml|json|txt)){0,2}$/i
const POLICY_KEY = /(?:^|^[ \t{]+")(?:fail-on|paths|rules|ignore|guard|allow)"? *:/m

const nearlyNamed = entriesWith(({ path }) => NEAR_NAME.test(path))

/** The policy that a tree holds, or the defaults if it holds none. A broken one throws `PolicyError`. */
export async function readPolicy(tree: Tree, source: PolicySource): Promise<Policy> {
  const { policyPath: path = DEFAULT_POLICY_PATH, governance } = source
  const entry = tree.entries.get(path)
  if (entry) return policyFrom(await readRegular(tree, entry), path, governance)
  if (path === governance.requiredPath)
    throw new PolicyError(path, 1, 'the config input names this file, but it does not exist')
  if (path === DEFAULT_POLICY_PATH) await refuseNearNames(tree)
  return governed(DEFAULT_POLICY, governance)
}

/** A policy under another name is never applied, since a change to it would need no approval. Nor is it passed over. */
async function refuseNearNames(tree: Tree): Promise<void> {
  for (const entry of nearlyNamed(tree)) {
    const bytes = await readRegular(tree, entry)
    if ('unreadable' in bytes || !POLICY_KEY.test(toText(bytes).replace(/[\0\uFFFD]/g, ''))) continue
    const problem = `it looks like a policy, but only ${DEFAULT_POLICY_PATH} is read. Rename it, or name it as the config`
    throw new PolicyError(entry.path, 1, problem)
  }
}

/** The parser is loaded on demand, because most repositories have no policy file. */
export async function policyFrom(bytes: Buffer | Unreadable, path: string, governance: Governance): Promise<Policy> {
  if ('unreadable' in bytes) throw new PolicyError(path, 1, bytes.unreadable)
  if (bytes.includes(0)) throw new PolicyError(path, 1, 'it is UTF-16, or is no text. Save it as UTF-8')
  const { parsePolicyFile } = await import('../policy/parse.ts')
  return governed(parsePolicyFile(toText(bytes), path, RULES), governance)
}

/** The policy that judges a change, which is the base's, and a finding if the change breaks the policy file. */
export async function policyForChange(
  { tip, head }: { tip: Tree; head: Tree },
  changed: ReadonlySet<string>,
  options: AnalysisOptions,
): Promise<{ policy: Policy; findings: Finding[] }> {
  const { policy, governance, policyPath: path = DEFAULT_POLICY_PATH } = options
  const edited = changed.has(path)
    ? path
    : [...changed].find((each) => path === DEFAULT_POLICY_PATH && NEAR_NAME.test(each))
  const [inForce, proposed] = await Promise.all([
    policy ? governed(policy, governance) : readPolicy(tip, options).catch(brokenPolicy),
    edited ? readPolicy(head, options).catch(brokenPolicy) : undefined,
  ])
  if (inForce instanceof PolicyError) {
    if (proposed && !(proposed instanceof PolicyError))
      return { policy: await governed(DEFAULT_POLICY, governance), findings: [] }
    throw new LatchError(`The base branch's policy is broken. ${inForce.message} A change that repairs it can merge.`)
  }
  return { policy: inForce, findings: proposed instanceof PolicyError ? [brokenPolicyFinding(edited!, proposed)] : [] }
}

export function brokenPolicyFinding(path: string, { line, message }: PolicyError): Finding {
  return createFinding(surfaceRules.brokenPolicy, { path, line, message })
}

/** Returns a `PolicyError`, and throws any other error again: a failed request does not mean a broken policy. */
export function brokenPolicy(error: unknown): PolicyError {
  if (error instanceof PolicyError) return error
  throw error
}

export function underPolicy(findings: readonly Finding[], policy: Policy): Finding[] {
  return foldGaps(foldCauses(applyPolicy(withSharedFingerprints(findings), policy, RULES)))
}

/** The policy's part in a report. Ask for it last, when all findings have been under the policy. */
export function policyAccount(policies: Policy[], coverage?: Coverage): Accounted {
  return accountOf(policies, RULES, coverage)
}
