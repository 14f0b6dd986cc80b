import type { Rule, Severity } from '../../core/finding.ts'
import type { DisguiseName } from './reveal/disguises.ts'

/** A finding before it is placed, explained and compared with the file's earlier version. */
export interface Suspicion {
  /** Absent from the scorer's, which it names and explains only if they are reported. */
  rule?: Rule
  severity: Severity
  offset: number
  /** Revealed. It is also what tells an old suspicion from a new one. */
  text: string
  /** Completes "The text …". */
  says?: string
  /** Where in `text` the trouble starts. */
  from?: number
  disguises: DisguiseName[]
}
