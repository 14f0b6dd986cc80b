import { RULES } from '../checks/rules.ts'
import { LatchError } from '../core/errors.ts'
import { smallText } from '../disk/files.ts'
import { parseIntent, parsePolicy } from '../policy/parse.ts'
import { DEFAULT_POLICY, type Guard, type Policy } from '../policy/policy.ts'

export interface LimitFile {
  file: string
  /** As the user knows it. */
  name: string
}

export interface ParsedLimits extends Pick<Policy, 'paths' | 'guard'> {
  intent?: Guard
}

/** Parses the policy and the intent. It is a bundle of its own, because its answer is noted and seldom needed. */
export function parseLimits(policy?: LimitFile, intent?: LimitFile): ParsedLimits {
  const { paths, guard } = policy ? parsePolicy(textIn(policy), policy.name, RULES) : DEFAULT_POLICY
  return { paths, guard, intent: intent && parseIntent(textIn(intent), intent.name) }
}

function textIn({ file, name }: LimitFile): string {
  const text = smallText(file)
  if (text === undefined) throw new LatchError(`Cannot read ${name}: it is missing, too large or not a regular file.`)
  return text
}
