// Writes the pages and the schema that derive from the code. With --check it writes nothing, and fails if one is stale.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { diffArrays } from 'diff'
import { toJSONSchema } from 'zod/mini'
import { RULES } from '../src/checks/rules.ts'
import type { Rule } from '../src/core/finding.ts'
import { policySchema } from '../src/policy/schema.ts'
import { AGENTS, HOOKED_AGENTS } from '../src/agents/index.ts'
import { EXAMPLES, type Case, type Example } from '../__tests__/support/rule-examples.ts'

const NOTICE = '<!-- Generated from the code by `npm run docs`. -->'
const codes = (items: readonly string[] = []) => items.map((item) => `\`${item}\``).join(', ')
const row = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`
const table = (head: string[], rows: string[][]) => [head, head.map(() => '---'), ...rows].map(row).join('\n')
const fenced = (language: string, text: string) => `\`\`\`${language}\n${text}\n\`\`\``
/** Outside code spans, a rule's words are plain text. */
const prose = (text: string) => text.replace(/(`[^`]*`)|[<*_]/g, (mark, code?: string) => code ?? `\\${mark}`)

/** The file or the event that most of a group's examples share, so that the page names it only once. */
const USUAL_PLACES: Record<string, string> = {
  content: 'in `AGENTS.md`',
  config: 'in `.claude/settings.json`',
  workflow: 'on `push`',
  owners: 'in `.github/CODEOWNERS`',
}
const groupOf = ({ id }: Rule) => id.slice(0, id.indexOf('/'))

function rulesPage(): string {
  const rules = [...RULES.values()]
  const groups = [...new Set(rules.map(groupOf))]
  return `# Rules

${NOTICE}

Every finding names a rule. \`explain\` prints the rule with its fix:

${fenced('sh', 'agent-latch explain config/hook')}

Each rule below has its usual severity, a bad example that it reports, and a good one that it does not. In a diff, the
\`-\` lines belong to the bad example and the \`+\` lines to the good one. The examples start from a repository that has an
\`AGENTS.md\`. Most are changes that the check judges, but a few are reported only by \`scan\` or \`baseline check\`.

[The policy](policy.md) can change a severity or accept a finding. The groups are ${groups.map((group) => `[${group}](#${group})`).join(', ')}.

${groups.map((group) => groupSection(group, rules)).join('\n\n')}
`
}

function groupSection(group: string, rules: Rule[]): string {
  const usual = USUAL_PLACES[group]
  const note = usual ? [`Unless it says otherwise, an example is ${usual.replace(/^on/, 'a job that runs on')}.`] : []
  return [`## ${group}`, ...note, ...rules.filter((rule) => groupOf(rule) === group).map(ruleSection)].join('\n\n')
}

function ruleSection(rule: Rule): string {
  const { id, severity, title, why } = rule
  const example = EXAMPLES[id]!
  const shown = typeof example === 'string' ? example : showExample(example, USUAL_PLACES[groupOf(rule)])
  return [`### ${id}`, `**${prose(title)}** (${severity}). ${prose(why)}`, shown].join('\n\n')
}

interface Part {
  text: string
  /** Such as "in `.mcp.json`". A shell command has none. */
  place?: string
}

function partsOf(shown: Case): Part[] {
  if ('shell' in shown) return [{ text: shown.shell.replaceAll('\n', '; ') }]
  if ('job' in shown) {
    const isSteps = shown.job.startsWith('steps:')
    return [{ text: isSteps ? shown.job.replace(/^steps:\n|^ {2}/gm, '') : shown.job, place: `on \`${shown.on}\`` }]
  }
  return Object.entries(shown.files).map(([path, text]) => ({ text, place: `in \`${path}\`` }))
}

/** Two versions of one text with several lines make a diff. Anything else is a list. */
function showExample({ before, bad, good }: Example, usual?: string): string {
  const [from, to] = [partsOf(bad), partsOf(good)]
  const { text, place } = from[0]!
  const isOnePlace = [...from, ...to].every((part) => part.place === place)
  const start = before ? [listItem('Before', partsOf(before), usual)] : []
  if (!isOnePlace || !`${text}${to[0]!.text}`.includes('\n'))
    return [...start, listItem('Bad', from, usual), listItem('Good', to, isOnePlace ? place : usual)].join('\n')

  const lines = diffArrays(text.split('\n'), to[0]!.text.split('\n')).flatMap(({ added, removed, value }) =>
    value.map((line) => `${added ? '+' : removed ? '-' : ' '}${line}`),
  )
  const label = place && place !== usual ? [`${place[0]!.toUpperCase()}${place.slice(1)}:`] : []
  return [...start, ...label, fenced('diff', lines.join('\n'))].join('\n\n')
}

function listItem(label: string, parts: Part[], known?: string): string {
  const shown = parts.map(({ text, place }) => {
    const span = text.includes('`') ? `\`\` ${text} \`\`` : `\`${text}\``
    return place && place !== known ? `${span} ${place}` : span
  })
  return `- ${label}: ${shown.join(', and ')}`
}

function agentSection({ name, files, shared = [], home, program, keys = {} }: (typeof AGENTS)[number]): string[] {
  const folder = `\`~/${home?.folder}\`${home?.variable ? ` or \`$${home.variable}\`` : ''}`
  const lists = { Files: files, Shared: shared, [`In ${folder}`]: home?.entries, Commands: program?.names }
  const items = Object.entries({ ...lists, Keys: program && Object.keys(keys) }).flatMap(([label, list]) =>
    list?.length ? `${label}: ${codes(list)}.` : [],
  )
  // A backslash at the end of a line is Markdown's line break.
  return items.length > 0 ? [[`**${name}**`, ...items].join('\\\n')] : []
}

function agentsPage(): string {
  const hooks = HOOKED_AGENTS.map(({ hook: { id, file, onFailure, testedAgainst } }) => [
    codes([id]),
    codes([file]),
    onFailure,
    testedAgainst ?? 'its documented protocol only',
  ])
  return `# Agents and their files

${NOTICE}

These are the files that each agent loads. A pattern matches at any depth and in any letter case, so \`AGENTS.md\` also stands for \`docs/agents.md\`.

A shared file is one that other tools use too, and it counts only when a setting that concerns an agent changes. The
[drift checks](drift.md) watch the listed entries in your home folder. Each command starts its agent, and
[\`exec\`](drift.md#exec) passes that agent only the keys that are listed for it.

${AGENTS.flatMap(agentSection).join('\n\n')}

## Hooks

${table(['Agent', 'The file that `init --hook` edits', 'If the hook cannot start or times out', 'Tested against'], hooks)}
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
