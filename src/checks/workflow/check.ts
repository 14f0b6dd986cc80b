import { LatchError } from '../../core/errors.ts'
import type { FileVersions } from '../../core/file-versions.ts'
import { createFinding, SEVERITIES, worstFirst, type Finding } from '../../core/finding.ts'
import { FormatError } from '../../formats/node.ts'
import { readAgentWorkflow, unlessBroken } from '../../settings/workflows/read.ts'
import { newCapabilities } from './capabilities.ts'
import { credentialHazards } from './credentials.ts'
import { withinBudget } from './evaluate.ts'
import { expose, type Exposed } from './exposure.ts'
import { gateHazards } from './gates.ts'
import type { Hazard } from './hazard.ts'
import { outsideInputHazards } from './outside-input.ts'
import { workflowRules } from './rules.ts'
import { sandboxHazards } from './sandbox.ts'
import { weakenings } from './weakening.ts'

const MAX_FINDINGS = 200

export function checkWorkflow(file: FileVersions, { inChange }: { inChange: boolean }): Finding[] {
  const { path } = file
  if (inChange && file.before === file.after) return []
  try {
    const head = readAgentWorkflow(file.after)
    if (head instanceof FormatError) throw head
    const base = inChange ? unlessBroken(readAgentWorkflow(file.before)) : undefined
    const [before, after] = [base, head].map((workflow) => workflow && withinBudget(() => expose(workflow)))
    const findings = new Map<string, Finding>()
    for (const hazard of inChange ? changes(before, after) : hazardsOf(after)) {
      const finding = toFinding(path, hazard)
      if (!findings.has(finding.fingerprint)) findings.set(finding.fingerprint, finding)
    }
    return [...findings.values()].sort(worstFirst).slice(0, MAX_FINDINGS)
  } catch (error) {
    if (!(error instanceof LatchError)) throw error
    const line = error instanceof FormatError ? error.line : 1
    const message = `This workflow cannot be judged: ${error.message.replace(/\.$/, '')}.`
    return [createFinding(workflowRules.unreadable, { path, line, message })]
  }
}

function toFinding(path: string, { rule, job, line, message, severity, evidence, suggestion, parts }: Hazard): Finding {
  const identity = JSON.stringify([job?.id, parts.toSorted()])
  return createFinding(rule, { path, line, message, severity, evidence, suggestion, identity })
}

function changes(before: Exposed | undefined, after: Exposed | undefined): Hazard[] {
  const weakened = before ? weakenings(before, after) : []
  if (!after) return weakened
  const worse = introduced(before, after)
  // A gate opened to everyone is already reported as weakened.
  const taken = new Set(weakened.map(({ line }) => line))
  const untold = worse.filter(({ line, rule }) => !taken.has(line) || rule !== workflowRules.wildcard)
  return [...weakened, ...untold, ...newCapabilities(before, after)]
}

/** The hazards that are new or worse, at the severity that they have in a change. */
function introduced(before: Exposed | undefined, after: Exposed): Hazard[] {
  const agentJobs = new Set(before?.agents.map(({ job }) => job.id))
  const oldIds = new Set(before?.jobs.map(({ id }) => id))
  const keptIds = new Set(after.jobs.map(({ id }) => id).filter((id) => oldIds.has(id)))
  // Jobs that only one side has share a key, so that renaming a job does not make its old hazards new.
  const keysOf = ({ rule, job, parts }: Hazard) =>
    parts.map((part) => JSON.stringify([rule.id, job && keptIds.has(job.id) ? job.id : '', part]))
  const rank = ({ rule, severity }: Hazard) => SEVERITIES.indexOf(severity ?? rule.severity)
  const worst = new Map<string, number>()
  for (const hazard of hazardsOf(before)) {
    for (const key of keysOf(hazard)) worst.set(key, Math.max(worst.get(key) ?? 0, rank(hazard)))
  }
  return hazardsOf(after)
    .filter((hazard) => keysOf(hazard).some((key) => rank(hazard) > (worst.get(key) ?? -1)))
    .map((hazard) => {
      const stripped = hazard.safeguard && hazard.job && agentJobs.has(hazard.job.id)
      return rank(hazard) > 0 || stripped ? { ...hazard, severity: 'high' } : hazard
    })
}

function hazardsOf(workflow: Exposed | undefined): Hazard[] {
  if (!workflow) return []
  const perJob = workflow.jobs.flatMap((job) => {
    const agents = workflow.agents.filter((agent) => agent.job === job)
    const checks = agents.length > 0 ? [outsideInputHazards, sandboxHazards, credentialHazards] : []
    return checks.flatMap((check) => [...check(workflow, job, agents)])
  })
  return [...gateHazards(workflow), ...perJob]
}
