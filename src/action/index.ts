import { errorReport } from '../trust/verdict.ts'
import { readInputs, type Inputs } from './inputs.ts'
import { publish, type ModeResult } from './publish.ts'
import { setOutputs } from './runner.ts'

type Mode = (inputs: Inputs) => ModeResult | Promise<ModeResult>

// Loaded on demand: the API client reads the event file as it loads, and a broken one must still end in a verdict.
const MODES: Record<Inputs['mode'], () => Promise<Mode>> = {
  gate: async () => (await import('./modes/judge.ts')).gateOrCheck,
  check: async () => (await import('./modes/judge.ts')).gateOrCheck,
  audit: async () => (await import('./modes/audit.ts')).auditRepositories,
  merge: async () => (await import('./modes/merge.ts')).mergeReports,
  recheck: async () => (await import('./modes/recheck.ts')).recheck,
  restore: async () => (await import('./modes/restore.ts')).restore,
  watch: async () => (await import('./modes/watch.ts')).watch,
  verify: async () => (await import('./modes/watch.ts')).verify,
}

async function runAction(): Promise<void> {
  process.exitCode = 1
  setOutputs({ verdict: 'error', 'agent-allowed': 'false' })
  try {
    const inputs = readInputs()
    const mode = await MODES[inputs.mode]()
    publish(await mode(inputs))
  } catch (error) {
    publish({ report: errorReport(error) })
  }
}

// Exit once the log is flushed. After a failure, pending retries would otherwise keep the process alive.
void runAction().then(() => process.stdout.write('', () => process.exit()))
