import type { FileVersions } from '../../core/file-versions.ts'
import { createFinding, type Finding } from '../../core/finding.ts'
import { FormatError } from '../../formats/node.ts'
import { newCapabilities } from './capabilities.ts'
import { credentialHazards } from './credentials.ts'
import { expose, type Exposed } from './exposure.ts'
import { gateHazards } from './gates.ts'
import { introduced, toFinding, type Hazard } from './hazard.ts'
import { outsideInputHazards } from './outside-input.ts'
import { readAgentWorkflow, unlessBroken } from './read.ts'
import { workflowRules } from './rules.ts'
import { sandboxHazards } from './sandbox.ts'
import { weakenings } from './weakening.ts'

/** Whether it runs an agent or agent-latch, or names one and cannot be read. */
export function isAgentWorkflow(text: string): boolean {
  return readAgentWorkflow(text) !== undefined
}

export function checkWorkflow(file: FileVersions, { inChange }: { inChange: boolean }): Finding[] {
  if (inChange && file.before === file.after) return []
  const head = readAgentWorkflow(file.after)
  if (head instanceof FormatError) {
    const message = `This workflow cannot be judged: ${head.message}.`
    return [createFinding(workflowRules.unreadable, { path: file.path, line: head.line, message })]
  }
  const base = inChange ? unlessBroken(readAgentWorkflow(file.before)) : undefined
  const [before, after] = [base && expose(base), head && expose(head)]
  const hazards = inChange ? changes(before, after) : hazardsOf(after)
  const findings = hazards.map((hazard) => toFinding(file.path, hazard))
  return [...new Map(findings.toReversed().map((finding) => [finding.fingerprint, finding])).values()].reverse()
}

function changes(before: Exposed | undefined, after: Exposed | undefined): Hazard[] {
  const weakened = before ? weakenings(before, after) : []
  if (!after) return weakened
  const worse = introduced(
    { workflow: before, hazards: hazardsOf(before) },
    { workflow: after, hazards: hazardsOf(after) },
  )
  // A gate opened to everyone is already reported as weakened.
  const taken = new Set(weakened.map(({ line }) => line))
  return [
    ...weakened,
    ...worse.filter(({ line, rule }) => !taken.has(line) || rule !== workflowRules.wildcard),
    ...newCapabilities(before, after),
  ]
}

function hazardsOf(workflow: Exposed | undefined): Hazard[] {
  if (!workflow) return []
  const perJob = workflow.jobs.flatMap((job) => {
    const agents = workflow.agents.filter((agent) => agent.job === job)
    const checks = agents.length > 0 ? [outsideInputHazards, sandboxHazards, credentialHazards] : []
    return checks.flatMap((check) => check(workflow, job, agents))
  })
  return [...gateHazards(workflow), ...perJob]
}
