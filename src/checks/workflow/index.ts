import type { FileVersions, Reference } from '../../core/file-versions.ts'
import type { Finding } from '../../core/finding.ts'

export interface LatchJob {
  /** The check's name. A reusable workflow adds ` / ` and the name of its own job. */
  name: string
  mode: string
  line: number
  triggers: string[]
}

export const checkWorkflow: (file: FileVersions, options: { inChange: boolean }) => Finding[] = () => []

/** Whether it runs an agent or agent-latch. */
export function isAgentWorkflow(text: string): boolean {
  return /agent-latch|codex-action|claude-code-action|run-gemini-cli/.test(text)
}

/** Whether the change gives the workflow a check name that it did not have. */
export const jobNamesChanged: (file: FileVersions) => boolean = (file) => file.before === undefined

export const workflowReferences: (path: string, text: string) => Reference[] = () => []

export const latchJobs: (text: string) => LatchJob[] = () => []
