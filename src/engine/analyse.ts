import type { Analysis, AnalysisOptions, Change } from './analysis.ts'
import { audit } from './audit.ts'
import { review } from './review.ts'

/** The one engine behind the action and the command line. */
export function analyse(change: Change, options: AnalysisOptions = {}): Promise<Analysis> {
  return change.base ? review(change, change.base, options) : audit(change.head, options)
}
