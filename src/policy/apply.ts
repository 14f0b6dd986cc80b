import { reaches, worstFirst, type Finding, type RuleList } from '../core/finding.ts'
import { pathMatcher } from '../core/glob.ts'
import type { IgnoreEntry, Policy } from './policy.ts'

/** The findings that are left after the policy's `rules` and `ignore`, worst first. */
export function applyPolicy(findings: readonly Finding[], { rules, ignore }: Policy, known: RuleList): Finding[] {
  const ignored = ignore.map(matcherOf)
  return findings
    .flatMap((finding) => {
      const severity = rules[finding.rule] ?? finding.severity
      if (!known.get(finding.rule)?.waivable) {
        return severity !== 'off' && reaches(severity, finding.severity) ? { ...finding, severity } : finding
      }
      return severity === 'off' || ignored.some((matches) => matches(finding)) ? [] : { ...finding, severity }
    })
    .sort(worstFirst)
}

function matcherOf({ fingerprint, rule, path = '' }: IgnoreEntry): (finding: Finding) => boolean {
  if (fingerprint) return (finding) => [finding.fingerprint, finding.aliases].flat().includes(fingerprint)
  const matchesPath = pathMatcher(path)
  return (finding) => finding.rule === rule && matchesPath(finding.path)
}
