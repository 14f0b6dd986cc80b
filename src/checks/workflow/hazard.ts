import { createFinding, SEVERITIES, type Finding, type Rule, type Severity } from '../../core/finding.ts'
import type { Job } from '../../settings/workflows/model.ts'
import type { AgentWorkflow } from '../../settings/workflows/read.ts'

/** A weakness in one version of a workflow. */
export interface Hazard {
  rule: Rule
  /** Absent when it concerns the whole workflow. */
  job?: Job
  line: number
  message: string
  severity?: Severity
  evidence?: string
  suggestion?: string
  /** What it consists of, such as triggers or secrets. A change introduces it when any of these is new. */
  parts: string[]
  /** A low hazard that is the lack of a protection: high when a change takes that protection from an agent's job. */
  safeguard?: boolean
}

export function toFinding(path: string, hazard: Hazard): Finding {
  const { rule, job, line, message, severity, evidence, suggestion, parts } = hazard
  const identity = JSON.stringify([job?.id, parts.toSorted()])
  return createFinding(rule, { path, line, message, severity, evidence, suggestion, identity })
}

/** The hazards that are new or worse, at the severity that they have in a change. */
export function introduced(
  before: { workflow?: AgentWorkflow; hazards: Hazard[] },
  after: { workflow: AgentWorkflow; hazards: Hazard[] },
): Hazard[] {
  const agentJobs = new Set(before.workflow?.agents.map(({ job }) => job.id))
  const [oldIds, newIds] = [before.workflow, after.workflow].map(
    (workflow) => new Set(workflow?.jobs.map(({ id }) => id)),
  )
  // Jobs that only one side has share a key, so that renaming a job does not make its old hazards new.
  const keysOf = ({ rule, job, parts }: Hazard) => {
    const kept = job && oldIds!.has(job.id) && newIds!.has(job.id)
    return parts.map((part) => JSON.stringify([rule.id, kept ? job.id : '', part]))
  }
  const rank = ({ rule, severity }: Hazard) => SEVERITIES.indexOf(severity ?? rule.severity)
  const worst = new Map<string, number>()
  for (const hazard of before.hazards) {
    for (const key of keysOf(hazard)) worst.set(key, Math.max(worst.get(key) ?? 0, rank(hazard)))
  }
  return after.hazards
    .filter((hazard) => keysOf(hazard).some((key) => rank(hazard) > (worst.get(key) ?? -1)))
    .map((hazard) => {
      const stripped = hazard.safeguard && hazard.job && agentJobs.has(hazard.job.id)
      return rank(hazard) > 0 || stripped ? { ...hazard, severity: 'high' } : hazard
    })
}
