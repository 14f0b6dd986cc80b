export { checkWorkflow, isAgentWorkflow } from './check.ts'
export { jobNamesChanged, latchJobs, type LatchJob } from './jobs.ts'
export { workflowReferences } from './references.ts'
