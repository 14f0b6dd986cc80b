import { existsSync, readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { RULES } from '../../checks/rules.ts'
import { LatchError } from '../../core/errors.ts'
import { blocking, membersOf, SEVERITIES } from '../../core/finding.ts'
import { DEFAULT_POLICY_PATH } from '../../core/own-names.ts'
import { plural } from '../../core/text.ts'
import { distinctBy } from '../../core/values.ts'
import { inert } from '../../core/visible.ts'
import { realPath } from '../../disk/locations.ts'
import { landingPlaceIn, replaceFile } from '../../disk/replace.ts'
import { UNGOVERNED } from '../../engine/governance.ts'
import { policyFrom } from '../../engine/policy.ts'
import { withEntries } from '../../policy/add-entries.ts'
import { isInDate } from '../../policy/apply.ts'
import { day } from '../../policy/schema.ts'
import { choice, itemsGiven, parseCommand, readPolicyFile } from '../options.ts'
import { scanFolder } from '../scan-folder.ts'
import { print } from '../terminal.ts'
import { currentProject } from '../workspace.ts'

export const help = `Usage: agent-latch ignore [OPTIONS] --reason TEXT

Scans the project, and adds an ignore entry for each of today's findings to the policy file. The rest of the file
stays as it is. An entry names one finding, so a new finding is still reported.

  --reason TEXT     why these findings are accepted
  --expires DATE    the last day on which the entries hold, as YYYY-MM-DD
  --from LEVEL      the lowest severity to accept; the default is medium, or low under fail-on: low
  --rule RULE       only the findings of this rule; may be repeated
  --config FILE     the policy file; the default is .github/agent-latch.yml
  --dry-run         list the findings, and write nothing

Exit status: 0 done, 1 a finding is left that no policy can hide, 2 could not do it.`

const TEXT = { type: 'string' } as const
const OPTIONS = {
  reason: TEXT,
  expires: TEXT,
  from: TEXT,
  rule: { ...TEXT, multiple: true },
  config: TEXT,
  'dry-run': { type: 'boolean' },
} as const

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseCommand(args, OPTIONS)
  const { expires, config } = values
  const [reason, rules] = [values.reason?.trim(), itemsGiven(values.rule)]
  const unknown = rules.find((rule) => !RULES.has(rule))
  if (positionals.length > 0) throw new LatchError('ignore takes no path. Put a reason of several words in quotes.')
  if (!reason) throw new LatchError('Say why these findings are accepted, with --reason.')
  if (unknown) throw new LatchError(`There is no rule "${unknown}". \`agent-latch explain\` lists them.`)
  if (expires !== undefined && !(day.safeParse(expires).success && isInDate({ expires }))) {
    throw new LatchError(`--expires must be today or a later day, as YYYY-MM-DD, not "${expires}".`)
  }
  const from = choice('--from', values.from, SEVERITIES)

  const root = currentProject()
  const name = config ?? DEFAULT_POLICY_PATH
  const file = config === undefined ? landingPlaceIn(root, name) : realPath(resolve(config))
  const exists = existsSync(file)
  const given =
    config === undefined
      ? undefined
      : await (exists ? readPolicyFile(file, UNGOVERNED) : policyFrom(Buffer.of(), name, UNGOVERNED))
  const { policy, findings } = await scanFolder(root, { policy: given, governance: UNGOVERNED }, { alone: true })
  const chosen = blocking(findings.flatMap(membersOf), from ?? (policy.failOn === 'low' ? 'low' : 'medium')).filter(
    ({ rule }) => rules.length === 0 || rules.includes(rule),
  )
  const waivable = chosen.filter(({ rule }) => RULES.get(rule)!.waivable)
  const accepted = distinctBy(waivable, ({ fingerprint }) => fingerprint)

  if (accepted.length > 0 && !values['dry-run']) {
    // The fingerprint alone decides. The rule and the path are for the reviewer, and a glob cannot start with `!`.
    const entries = accepted.map(({ fingerprint, rule, path }) => ({
      fingerprint,
      rule,
      path: path.replace(/^\s*!/, './$&'),
      reason,
      expires,
    }))
    const text = withEntries(exists ? readFileSync(file, 'utf8') : '', policy.ignore.length, entries)
    await policyFrom(Buffer.from(text), name, UNGOVERNED)
    replaceFile(file, text)
  }
  const left = chosen.length - waivable.length
  const lines = [
    ...accepted.map(({ severity, path, line, rule }) => `${severity.padEnd(8)}${path}:${line}  ${rule}`),
    `${values['dry-run'] ? 'Would accept' : 'Accepted'} ${plural(accepted.length, 'finding')} in ${name}.`,
    ...(left > 0 ? [`No policy can hide the other ${plural(left, 'finding')}. \`agent-latch scan\` shows them.`] : []),
  ]
  print(`${lines.map(inert).join('\n')}\n`)
  return Number(left > 0)
}
