import type { BranchFacts, BranchRule } from '../../checks/owners/branch-rules.ts'
import type { CodeownersError } from '../../checks/owners/rejected.ts'
import { unlessHidden, type Api } from './client.ts'

/** Undefined when the token cannot see them. */
export async function codeownersErrors({ octokit, repo }: Api, ref: string): Promise<CodeownersError[] | undefined> {
  return (await unlessHidden(octokit.repos.codeownersErrors({ ...repo, ref })))?.data.errors
}

export async function branchSettings(api: Api, branch: string): Promise<Pick<BranchFacts, 'rules' | 'classic'>> {
  const { octokit, repo } = api
  const [rules, classic] = await Promise.all([
    unlessHidden(octokit.paginate(octokit.repos.getBranchRules, { ...repo, branch, per_page: 100 })),
    classicProtection(api, branch),
  ])
  return { rules: rules as BranchRule[] | undefined, classic }
}

async function classicProtection({ octokit, repo }: Api, branch: string): Promise<BranchFacts['classic']> {
  const summary = (await unlessHidden(octokit.repos.getBranch({ ...repo, branch })))?.data
  if (summary && (!summary.protected || summary.protection.enabled === false))
    return { codeOwnerReview: false, requiredChecks: [] }
  // Only an admin's token may read the full protection settings.
  const whole = (await unlessHidden(octokit.repos.getBranchProtection({ ...repo, branch })))?.data
  if (!whole) return { requiredChecks: summary?.protection.required_status_checks?.contexts }
  return {
    codeOwnerReview: whole.required_pull_request_reviews?.require_code_owner_reviews ?? false,
    requiredChecks: whole.required_status_checks?.contexts ?? [],
  }
}
