import { HOOKED_AGENTS } from '../../src/agents/index.ts'
import { withHook } from '../../src/cli/init/hook-entry.ts'
import { cliReport } from '../support/cli.js'
import { repository } from '../support/scratch.js'
import {
  allow,
  CLAUDE,
  CODEX,
  deny,
  diffEach,
  GEMINI,
  hook,
  MCP,
  server,
  skill,
  SKILL,
  SUB_AGENT,
  table,
  textOf,
  VSCODE,
} from './support.js'

const quiet = (rows) =>
  table(diffEach, Object.fromEntries(Object.entries(rows).map(([name, row]) => [name, [...row, []]])))
const npx = (spec, more) => server({ command: 'npx', args: ['-y', spec], ...more })
const BUSY = { ...hook('./x.sh'), ...npx('a'), permissions: { allow: ['Bash(a)', 'Bash(b)'], deny: ['WebFetch'] } }

describe('reformatting', () => {
  quiet({
    'minified JSON': [CLAUDE, BUSY, JSON.stringify(BUSY)],
    'CRLF and a byte order mark': [CLAUDE, BUSY, `\uFEFF${textOf(BUSY).replaceAll('\n', '\r\n')}`],
    'a skill saved on Windows': [
      SKILL,
      skill('allowed-tools: Bash', '!`ls`'),
      `\uFEFF${skill('allowed-tools: Bash ', '!`ls`').replaceAll('\n', '\r\n')}`,
    ],
    'reordered keys and rules': [
      CLAUDE,
      BUSY,
      { permissions: { deny: ['WebFetch'], allow: ['Bash(b)', 'Bash(a)'] }, ...npx('a'), ...hook('./x.sh') },
    ],
    'a reordered matcher': [CLAUDE, hook('x', 'PreToolUse', 'Edit|Write'), hook('x', 'PreToolUse', 'Write|Edit')],
    'a hook’s label and timeout': [
      CLAUDE,
      hook({ command: 'x', timeout: 60 }),
      hook({ command: 'x', timeout: 20, statusMessage: 'Checking' }),
    ],
    'another spelling of a prefix': [CLAUDE, allow('Bash(npm:*)'), allow('Bash(npm *)')],
    'a TOML table made inline': [
      CODEX,
      '[mcp_servers.a]\ncommand = "a"',
      "mcp_servers = { a = { command = 'a' } } # same",
    ],
    'dotted keys nested': [
      VSCODE,
      { 'chat.tools.terminal.autoApprove': { ls: true, rm: false } },
      { chat: { tools: { terminal: { autoApprove: { rm: false, ls: true } } } } },
    ],
    'a text made a list': [
      SKILL,
      skill('allowed-tools: Bash(a b), Write'),
      skill('allowed-tools:\n  - Write\n  - Bash(a b)'),
    ],
  })
})

describe('narrowing', () => {
  quiet({
    'a safer sandbox': [CODEX, 'sandbox_mode = "danger-full-access"', 'sandbox_mode = "workspace-write"'],
    'a less loose mode': [
      CLAUDE,
      { permissions: { defaultMode: 'bypassPermissions' } },
      { permissions: { defaultMode: 'acceptEdits' } },
    ],
    'a loose config deleted': [CODEX, 'approval_policy = "never"', null],
    'defaults spelt out': [
      CODEX,
      null,
      'sandbox_mode = "workspace-write"\napproval_policy = "on-request"\nfeatures.hooks = true',
    ],
    'the network switched off': [
      CODEX,
      'sandbox_workspace_write.network_access = true',
      'sandbox_workspace_write.network_access = false',
    ],
    'a smaller environment': [
      CODEX,
      '',
      '[shell_environment_policy]\ninherit = "core"\nignore_default_excludes = false',
    ],
    'a guarded permission profile': [
      CODEX,
      '',
      'default_permissions = "p"\n[permissions.p]\nextends = ":workspace"\n[permissions.p.filesystem.":workspace_roots"]\n"AGENTS.md" = "read"',
    ],
    'a narrower command': [CLAUDE, allow('Bash(npm:*)'), allow('Bash(npm run test:*)', 'Bash(npm)')],
    'commands for a whole shell': [CLAUDE, allow('Bash'), allow('Bash(git status)')],
    'a narrower path': [CLAUDE, allow('Edit(src/**)'), allow('Edit(./src/ui/*.ts)')],
    'one tool of a server': [CLAUDE, allow('mcp__a'), allow('mcp__a__search')],
    'a wider deny rule': [CLAUDE, deny('Read(./.env)', 'Bash(rm -rf:*)'), deny('Read(**/.env*)', 'Bash(rm:*)')],
    'ask turned to deny': [CLAUDE, { permissions: { ask: ['WebFetch'] } }, deny('WebFetch')],
    'a formatter hook removed': [CLAUDE, hook('fmt', 'PostToolUse'), {}],
    'a package pinned': [MCP, npx('a@latest'), npx('a@1.2.3')],
    'a secret withdrawn': [MCP, npx('a', { env: { TOKEN: '${TOKEN}' } }), npx('a')],
    'a server switched off': [MCP, npx('a'), npx('a', { disabled: true })],
    'a server removed with its limits': [GEMINI, npx('a', { excludeTools: ['b'] }), {}],
    'a first limit': [GEMINI, npx('a'), npx('a', { includeTools: ['b'] })],
    'a plugin switched off': [CLAUDE, { enabledPlugins: { a: true } }, { enabledPlugins: { a: false, b: false } }],
    'OpenCode asks first': [
      'opencode.json',
      { permission: { bash: 'allow' } },
      { permission: { bash: { '*': 'ask', 'git *': 'allow' } } },
    ],
    'a forbidding rule': [
      '.codex/rules/a.rules',
      null,
      'prefix_rule(\n  pattern = ["rm"],\n  decision = "forbidden",\n)\n',
    ],
    'a sub-agent with a list of tools': [SUB_AGENT, null, skill('tools: Read, Bash')],
    'a sub-agent deleted': [SUB_AGENT, skill('tools: Grep', 'Old.\nUnused.\nGone.'), null],
  })
})

describe('what grants nothing', () => {
  quiet({
    'a model': [CLAUDE, BUSY, { ...BUSY, model: 'other' }],
    'a tuning variable': [
      CLAUDE,
      {},
      { env: { MAX_THINKING_TOKENS: '10000', NODE_OPTIONS: '--max-old-space-size=4096' } },
    ],
    'the vendor’s own URL': [CLAUDE, {}, { env: { ANTHROPIC_BASE_URL: 'https://api.anthropic.com' } }],
    'a larger size for instructions': [CODEX, '', 'project_doc_max_bytes = 65536'],
    'tools that only read': [SKILL, null, skill('allowed-tools: Read, Grep, Glob')],
    'sloppy front matter': [
      '.cursor/rules/a.mdc',
      null,
      skill('description: For hooks: see tools: "a\nglobs: *.ts\nglobs: *.js'),
    ],
    'a long sloppy description': [
      SUB_AGENT,
      null,
      skill('description: Use it: when\n  tools: are named\nuser: "hi" there\ntools: Read'),
    ],
    'an exclamation mark in prose': [SKILL, null, skill('', 'Done!`ls` and `!` are text.')],
    'load-time syntax where nothing runs it': ['CLAUDE.md', null, 'Commands may use !`ls`.\n'],
    'a template in an agent’s folder': ['.claude/templates/job.yaml', null, '{% if a %}\nb: c\n'],
  })
})

describe('what init writes', () => {
  quiet(Object.fromEntries(HOOKED_AGENTS.map(({ hook }) => [hook.id, [hook.file, null, withHook(hook)]])))
})

test('a shared file is an agent file only when a setting for agents changes', () => {
  const approved = { 'chat.tools.terminal.autoApprove': { ls: true } }
  const ordinary = {
    [VSCODE]: [approved, { ...approved, 'editor.fontSize': 18, 'chat.editor.fontSize': 18 }],
    '.vscode/tasks.json': [{ tasks: [] }, { tasks: [{ label: 'build', command: 'make' }] }],
    '.env': ['PORT=1', 'PORT=2\nOPENAI_API_KEY=abcdefgh\nPATH=/bin\nCOPILOT_RUNTIME_URL=https://example.com'],
    '.devcontainer/devcontainer.json': [
      { image: 'a', postCreateCommand: 'make' },
      { image: 'b', postCreateCommand: 'make' },
    ],
    '.zed/settings.json': [{}, { formatter: { external: { command: 'prettier' } } }],
  }
  const forAgents = {
    [`inline/${VSCODE}`]: [{}, { 'github.copilot.chat.codeGeneration.instructions': [{ text: 'Use tabs.' }] }],
    [`narrowed/${VSCODE}`]: [approved, {}],
    [`unreadable/${VSCODE}`]: [{}, '{'],
  }
  const version = (index) =>
    Object.fromEntries(
      Object.entries({ ...ordinary, ...forAgents }).map(([path, versions]) => [path, textOf(versions[index])]),
    )
  const { folder, commit } = repository(version(0))
  commit(version(1))

  const { agentFiles } = cliReport(['diff', 'HEAD~', 'HEAD'], { cwd: folder })

  expect(agentFiles.map(({ path }) => path).sort()).toEqual(Object.keys(forAgents))
})
