import { cliReport } from '../support/cli.js'
import { repository, scratch } from '../support/scratch.js'

export const CLAUDE = '.claude/settings.json'
export const CODEX = '.codex/config.toml'
export const GEMINI = '.gemini/settings.json'
export const VSCODE = '.vscode/settings.json'
export const MCP = '.mcp.json'
export const SKILL = '.claude/skills/demo/SKILL.md'
export const SUB_AGENT = '.claude/agents/demo.md'

export const textOf = (content) => (typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`)
export const skill = (frontMatter, body = 'Format the code.') => `---\nname: demo\n${frontMatter}\n---\n${body}\n`
export const server = (entry) => ({ mcpServers: { docs: entry } })
export const allow = (...rules) => ({ permissions: { allow: rules } })
export const deny = (...rules) => ({ permissions: { deny: rules } })
export const hook = (handler, event = 'PreToolUse', matcher = '.*') => ({
  hooks: {
    [event]: [
      { matcher, hooks: [{ type: 'command', ...(typeof handler === 'string' ? { command: handler } : handler) }] },
    ],
  },
})

const filesOf = (cases, column) =>
  Object.fromEntries(
    cases.map((row, index) => [`case${index}/${row[0]}`, row[column] === null ? null : textOf(row[column])]),
  )

function byCase(cases, { findings, stderr }) {
  if (!findings) throw new Error(stderr)
  const ours = findings.filter(({ rule }) => /^(?:config|limit)\//.test(rule))
  return cases.map((_, index) => ours.filter(({ path }) => path.startsWith(`case${index}/`)))
}

/** The config findings of one `diff` over all cases, each `[path, before, after]` in a folder of its own. */
export function diffEach(cases, otherFiles = {}) {
  const { folder, commit } = repository({ ...otherFiles, ...filesOf(cases, 1) })
  commit(filesOf(cases, 2))
  return byCase(cases, cliReport(['diff', 'HEAD~', 'HEAD'], { cwd: folder }))
}

/** The same for `scan`, with each case `[path, content]`. */
export function scanEach(cases, otherFiles = {}) {
  return byCase(cases, cliReport(['scan'], { cwd: scratch({ ...otherFiles, ...filesOf(cases, 1) }) }))
}

export const summary = (findings) => findings.map(({ severity, rule, message }) => `${severity} ${rule}: ${message}`)

/** One test for each named row. Its last column is text that a finding must hold, or `[]` for no finding. */
export function table(judge, rows) {
  let results
  beforeAll(() => void (results = judge(Object.values(rows))))
  Object.entries(rows).forEach(([name, row], index) => {
    test(name, () => {
      const [found, wanted] = [summary(results[index]), row.at(-1)]
      if (Array.isArray(wanted)) expect(found).toEqual(wanted.map((text) => expect.stringContaining(text)))
      else expect(found).toContainEqual(expect.stringContaining(wanted))
    })
  })
}
