import { LatchError } from '../../core/errors.ts'
import type { FileVersions } from '../../core/file-versions.ts'
import { createFinding, worstFirst, type Finding } from '../../core/finding.ts'
import { FormatError } from '../../formats/node.ts'
import { readAgentWorkflow, unlessBroken } from '../../settings/workflows/read.ts'
import { newCapabilities } from './capabilities.ts'
import { credentialHazards } from './credentials.ts'
import { withinBudget } from './evaluate.ts'
import { expose, type Exposed } from './exposure.ts'
import { gateHazards } from './gates.ts'
import { introduced, toFinding, type Hazard } from './hazard.ts'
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
    for (const finding of (inChange ? changes(before, after) : hazardsOf(after)).map((it) => toFinding(path, it))) {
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
