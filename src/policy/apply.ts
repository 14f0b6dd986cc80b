import { surfaceRules } from '../checks/surface/rules.ts'
import { reaches, worstFirst, type Finding } from '../core/finding.ts'
import { pathMatcher } from '../core/glob.ts'
import type { IgnoreEntry, Policy } from './policy.ts'

const STAND_FOR_APPROVAL: string[] = [surfaceRules.newWithLockFile.id, surfaceRules.brokenPolicy.id]

/** Whether `rules` and `ignore` may lower or hide a rule. They never waive an approval, nor pass what was not read. */
export function isWaivable(rule: string): boolean {
  return !rule.startsWith('limit/') && !rule.startsWith('trust/') && !STAND_FOR_APPROVAL.includes(rule)
}

/** The findings that are left after the policy's `rules` and `ignore`, worst first. */
export function applyPolicy(findings: readonly Finding[], { rules, ignore }: Policy): Finding[] {
  const ignored = ignore.map(matcherOf)
  return findings
    .flatMap((finding) => {
      const severity = rules[finding.rule] ?? finding.severity
      if (!isWaivable(finding.rule)) {
        return severity !== 'off' && reaches(severity, finding.severity) ? { ...finding, severity } : finding
      }
      return severity === 'off' || ignored.some((matches) => matches(finding)) ? [] : { ...finding, severity }
    })
    .sort(worstFirst)
}

function matcherOf({ fingerprint, rule, path = '' }: IgnoreEntry): (finding: Finding) => boolean {
  if (fingerprint) return (finding) => finding.fingerprint === fingerprint
  const matchesPath = pathMatcher(path)
  return (finding) => finding.rule === rule && matchesPath(finding.path)
}
