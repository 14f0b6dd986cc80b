import { acceptedCodeowners, checkRejectedOwners } from '../../src/checks/owners/rejected.ts'
import { checkBranchRules } from '../../src/checks/owners/branch-rules.ts'

const summarise = (findings) => findings.map(({ rule, severity }) => `${rule.slice(7)} ${severity}`)

describe('owners that GitHub rejects', () => {
  const candidates = new Map([['CODEOWNERS', '* @team\nAGENTS.md @gone @left\n/docs/ @typo\n!a @team']])
  const error = (line, column, kind = 'Unknown owner') => ({ path: 'CODEOWNERS', line, column, kind })

  test.each([
    ['none', [], [], ['@gone', '@left']],
    ['one of two', [error(2, 11)], ['rejected medium'], ['@left']],
    ['all of a line', [error(2, 11), error(2, 17)], ['rejected medium', 'rejected medium', 'uncovered medium'], []],
    ['one of other files', [error(3, 8)], ['rejected low'], ['@gone', '@left']],
    ['a whole line, which is then skipped', [error(2, 1, 'Invalid pattern')], ['rejected medium'], ['@team']],
    ['a line that is already reported', [error(4, 1, 'Invalid pattern')], [], ['@gone', '@left']],
  ])('%s', (_, errors, expected, owners) => {
    expect(summarise(checkRejectedOwners(candidates, errors, ['AGENTS.md']))).toEqual(expected)
    expect(acceptedCodeowners(candidates, errors).ownersOf('AGENTS.md')).toEqual(owners)
  })

  test('are unknown when the token cannot ask', () => {
    expect(summarise(checkRejectedOwners(candidates, undefined, []))).toEqual(['unknown low'])
  })
})

describe('branch rules', () => {
  const path = '.github/workflows/latch.yml'
  const jobs = [{ name: 'latch', mode: 'check', blocks: true, line: 5, triggers: ['pull_request'], path }]
  const NONE = { codeOwnerReview: false, requiredChecks: [] }
  const review = (required) => ({ type: 'pull_request', parameters: { require_code_owner_review: required } })
  const check = (context) => ({ type: 'required_status_checks', parameters: { required_status_checks: [{ context }] } })
  const requiring = (file) => ({ type: 'workflows', parameters: { workflows: [{ path: file }] } })

  test.each([
    ['rulesets require both', [review(true), check('latch')], {}, []],
    ['the check comes from a reusable workflow', [review(true), check('latch / guard')], {}, []],
    ['the workflow is required', [review(true), requiring(path)], {}, []],
    ['classic protection requires both', [], { codeOwnerReview: true, requiredChecks: ['latch'] }, []],
    [
      'neither is required',
      [review(false), check('latch-docs')],
      NONE,
      ['review-not-required medium', 'check-not-required medium'],
    ],
    ['classic protection cannot be read', [], {}, ['unknown low', 'unknown low']],
    ['only its checks can be read', [], { requiredChecks: [] }, ['unknown low', 'check-not-required medium']],
    ['rulesets cannot be read', undefined, NONE, ['unknown low', 'unknown low']],
    ["another repository's workflow is required", [review(true), requiring('other.yml')], NONE, ['unknown low']],
  ])('%s', (_, rules, classic, expected) => {
    expect(summarise(checkBranchRules({ branch: 'main', rules, classic, jobs }))).toEqual(expected)
  })
})
