import schema from '../../../policy.schema.json' with { type: 'json' }
import { DEFAULT_POLICY_PATH } from '../../core/own-names.ts'
import { inStyleOf, planEdit, type Plan } from './edit.ts'

const SCHEMA_NAME = 'agent-latch.schema.json'
const MODELINE = `# yaml-language-server: $schema=./${SCHEMA_NAME}\n`
const STARTER = `# The policy of agent-latch. A pull request is judged by the copy on its base branch.
fail-on: high # low, medium, high or none

# Further files that your agents obey.
# paths: [docs/prompts/**]

# Another severity for a rule, or off. \`agent-latch explain\` lists the rules.
# rules: { owners/uncovered: high }

# Findings that you have accepted, each with its reason.
# ignore:
#   - { rule: content/remote-exec, path: docs/prompts/setup.md, reason: our own installer }

# The limits of the tool-call hook.
# guard:
#   write: [src/**, tests/**]
#   run: [npm test, git status]
#   network: [api.example.com]
`

/** The schema is copied in, so that editors need no network and it matches this version's rules. */
export function planPolicy(root: string): Plan {
  const policy = planEdit(root, DEFAULT_POLICY_PATH, (text = STARTER) => {
    if (text.includes('yaml-language-server:')) return text
    return text.replace(/^\uFEFF?/, (mark) => mark + inStyleOf(text, MODELINE))
  })
  if (!policy.after.includes(SCHEMA_NAME)) return { edits: [policy], todo: [] }

  const current = `${JSON.stringify(schema, undefined, 2)}\n`
  // White space is the repository's formatter's to decide.
  const isCurrent = (text: string) => text.replace(/\s/g, '') === current.replace(/\s/g, '')
  const copy = planEdit(root, `.github/${SCHEMA_NAME}`, (text = '') =>
    isCurrent(text) ? text : inStyleOf(text, current),
  )
  return { edits: [policy, copy], todo: [] }
}
