// Writes the pages and the schema that derive from the code. With --check it writes nothing, and fails if one is stale.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { toJSONSchema } from 'zod/mini'
import { RULES } from '../src/checks/rules.ts'
import type { Rule } from '../src/core/finding.ts'
import { policySchema } from '../src/policy/schema.ts'
import { AGENTS, HOOKED_AGENTS } from '../src/agents/index.ts'

const NOTICE = '<!-- Generated from the code by `npm run docs`. -->'
const codes = (items: readonly string[] = []) => items.map((item) => `\`${item}\``).join(', ')
const row = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`
const table = (head: string[], rows: string[][]) => [head, head.map(() => '---'), ...rows].map(row).join('\n')
/** Outside code spans, a rule's words are plain text. */
const prose = (text: string) => text.replace(/(`[^`]*`)|[<*_]/g, (mark, code?: string) => code ?? `\\${mark}`)

function rulesPage(): string {
  const rules = [...RULES.values()]
  const index = rules.map(({ id, severity, title }) => [`[\`${id}\`](#${id.replace('/', '')})`, severity, prose(title)])
  return `# Rules

${NOTICE}

\`agent-latch explain RULE\` prints the same text. The severity is the usual one: a check may rate a single case higher or
lower, and with no base (\`scan\`, \`audit\`) most settings are a low inventory. [The policy](policy.md) changes severities
and accepts findings.

${table(['Rule', 'Severity', 'Reports'], index)}

${rules.map(ruleSection).join('\n\n')}
`
}

function ruleSection({ id, severity, title, why, fix, waivable }: Rule): string {
  const fixed = waivable ? '' : '; the policy cannot lower it'
  return `## ${id}\n\n**${prose(title)}** (${severity}${fixed}). ${prose(why)}\n\nFix: ${prose(fix)}`
}

function agentsPage(): string {
  const inRepository = AGENTS.flatMap(({ name, files, shared }) =>
    files.length > 0 ? [[name, codes(files), codes(shared)]] : [],
  )
  const atHome = AGENTS.flatMap(({ name, home }) => {
    const folder = `\`~/${home?.folder}\`${home?.variable ? ` or \`$${home.variable}\`` : ''}`
    return home ? [[name, folder, codes(home.entries)]] : []
  })
  const programs = AGENTS.flatMap(({ name, program, keys = {} }) =>
    program ? [[name, codes(program.names), codes(Object.keys(keys))]] : [],
  )
  const hooks = HOOKED_AGENTS.map(({ hook: { id, file, onFailure, testedAgainst } }) => [
    codes([id]),
    codes([file]),
    onFailure,
    testedAgainst ?? 'its documented protocol only',
  ])
  return `# Agents and their files

${NOTICE}

A pattern matches at any depth and in any letter case. A shared file counts only when a key that concerns an agent
changes. [What is an agent file](agent-files.md) covers all that these files lead to.

${table(['Agent', 'Files', 'Shared files'], inRepository)}

## Home folders

\`baseline --global\` covers these entries. The rest of each folder holds logs and credentials.

${table(['Agent', 'Folder', 'Entries'], atHome)}

## Commands and keys

A workflow, a setting or a tool call that runs one of these commands starts the agent. \`exec\` passes an agent its own
keys and withholds all others.

${table(['Agent', 'Commands', 'Keys'], programs)}

## Hooks

\`agent-latch init --hook AGENT\` installs [the tool-call hook](hook.md) for these agents.

${table(['`AGENT`', '`init` merges into', 'If the hook cannot start or times out', 'Tested against'], hooks)}
`
}

const schema = { title: 'agent-latch policy', ...toJSONSchema(policySchema(RULES), { io: 'input', target: 'draft-7' }) }
const outputs = {
  'docs/rules.md': rulesPage(),
  'docs/catalog.md': agentsPage(),
  'policy.schema.json': `${JSON.stringify(schema, null, 2)}\n`,
}

for (const [path, text] of Object.entries(outputs)) {
  const file = join(import.meta.dirname, '..', path)
  if (!process.argv.includes('--check')) writeFileSync(file, text)
  else if (!existsSync(file) || readFileSync(file, 'utf8') !== text) {
    console.error(`${path} is out of date. Run \`npm run docs\`.`)
    process.exitCode = 1
  }
}
