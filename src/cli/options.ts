import { readFileSync } from 'node:fs'
import { parseArgs, type ParseArgsConfig } from 'node:util'
import { choiceReader } from '../core/choice.ts'
import { LatchError, messageOf } from '../core/errors.ts'
import { SEVERITIES, type Threshold } from '../core/finding.ts'
import { toText } from '../core/text.ts'
import { attempt } from '../disk/files.ts'
import { floorFrom, governed, UNGOVERNED, type Governance } from '../engine/governance.ts'
import { policyFrom } from '../engine/policy.ts'
import { DEFAULT_POLICY, type Policy } from '../policy/policy.ts'

const FORMATS = ['pretty', 'json', 'sarif', 'markdown'] as const

export interface ReportOptions {
  format: (typeof FORMATS)[number]
  /** Overrides the policy's. */
  failOn?: Threshold
  config?: string
  governance: Governance
}

/** The options of every command that prints a report, for `parseCommand`. */
export const REPORT_OPTIONS = {
  format: { type: 'string' },
  'fail-on': { type: 'string' },
  config: { type: 'string' },
  floor: { type: 'string' },
} as const

export const FLOOR_HELP = '  --floor FILE      a central policy, which the repository can tighten and not loosen'

export const REPORT_HELP = `  --format FORMAT   pretty (the default), json, sarif or markdown
  --fail-on LEVEL   low, medium, high or none; the default is the policy's, else high
  --config FILE     the policy file; the default is .github/agent-latch.yml
${FLOOR_HELP}

Exit status: 0 passed, 1 findings at or above the level, 2 could not judge.`

export function parseCommand<const Options extends ParseArgsConfig['options']>(args: string[], options: Options) {
  try {
    return parseArgs({ args, options, allowPositionals: true })
  } catch (error) {
    const known = Object.keys(options ?? {}).map((name) => `--${name}`)
    const [problem] = messageOf(error).split(/\.\s/, 1)
    throw new LatchError(`${problem}. The options are ${[...known, '--help'].join(', ')}.`)
  }
}

export function reportOptions(values: Partial<Record<keyof typeof REPORT_OPTIONS, string>>): ReportOptions {
  const { floor } = values
  return {
    governance: floor === undefined ? UNGOVERNED : { floor: floorFrom(toText(policyBytes(floor)), floor) },
    format: choice('--format', values.format, FORMATS) ?? 'pretty',
    failOn: choice('--fail-on', values['fail-on'], [...SEVERITIES, 'none']),
    config: values.config,
  }
}

export const choice = choiceReader((name, value, words) => `${name} must be one of ${words}, not "${value}".`)

/** The policy that `--config` names. */
export function readPolicyFile(file: string, governance: Governance): Promise<Policy> {
  return policyFrom(policyBytes(file), file, governance)
}

/** The policy where no project's own has a say: the one that `--config` names, or the defaults. */
export function outsidePolicy({ config, governance }: Omit<ReportOptions, 'format'>): Promise<Policy> {
  return config === undefined ? governed(DEFAULT_POLICY, governance) : readPolicyFile(config, governance)
}

function policyBytes(file: string): Buffer {
  const bytes = attempt(() => readFileSync(file))
  if ('unreadable' in bytes) throw new LatchError(`Cannot read the policy ${file}: ${bytes.unreadable}.`)
  return bytes
}

/** The items of an option that may be repeated, or given as a list. */
export function itemsGiven(values: string[] = []): string[] {
  return values.flatMap((value) => value.split(/[\s,]+/)).filter(Boolean)
}
