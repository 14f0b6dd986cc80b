import { cliReport } from '../support/cli.js'
import { scratch } from '../support/scratch.js'
import { CLAUDE, CODEX, GEMINI, hook, MCP, server, skill, SKILL, textOf, VSCODE } from './support.js'

/** Each case is a config, and the file that it does or does not lead to. */
const REACHED = {
  'a hook’s script': [CLAUDE, hook('./tools/x.sh --all'), 'tools/x.sh'],
  'a script under the project variable': [CLAUDE, hook('python3 -u "$CLAUDE_PROJECT_DIR"/x.py'), 'x.py'],
  'a script after cd': [CLAUDE, hook('cd tools && bash x.sh'), 'tools/x.sh'],
  'a script behind wrappers': [CLAUDE, hook('sh -c "env A=1 npx tsx x.ts"'), 'x.ts'],
  'a script in a variable': [CLAUDE, hook('f=tools/x.sh; bash "$f"'), 'tools/x.sh'],
  'a Python module': [CLAUDE, hook('uv run python -m tools.check'), 'tools/check.py'],
  'a script behind an unknown runner': [CLAUDE, hook('op run -- node tools/x.js'), 'tools/x.js'],
  'a script that a tool is told to run': [CLAUDE, hook('nix develop -c tools/x.sh'), 'tools/x.sh'],
  'an awk program': [CLAUDE, hook('awk -f x.awk'), 'x.awk'],
  'a make recipe': [CLAUDE, hook('make lint'), 'Makefile'],
  'text that a hook prints': [CLAUDE, hook('cat notes.md', 'SessionStart'), 'notes.md'],
  'a server’s script': [
    MCP,
    server({ command: 'node', args: ['index.js'], cwd: '${workspaceFolder}/mcp' }),
    'mcp/index.js',
  ],
  'a preloaded script': [CLAUDE, { env: { NODE_OPTIONS: '--require ./x.js' } }, 'x.js'],
  'a script that a skill runs on load': [SKILL, skill('', '!`./x.sh`'), 'x.sh'],
  'Codex’s other names': [CODEX, 'project_doc_fallback_filenames = ["TEAM.md"]', 'src/TEAM.md'],
  'Codex’s instructions': [CODEX, 'model_instructions_file = "../docs/a.md"', 'docs/a.md'],
  'Gemini’s other names': [GEMINI, { context: { fileName: 'CONTEXT.md' } }, 'CONTEXT.md'],
  'Gemini’s system prompt': ['.env', 'GEMINI_SYSTEM_MD=docs/a.md', 'docs/a.md'],
  'OpenCode’s globs': ['opencode.json', { instructions: ['docs/*.md'] }, 'docs/a.md'],
  'OpenCode’s embedded files': ['opencode.json', { agent: { a: { prompt: '{file:./a.txt}' } } }, 'a.txt'],
  'aider’s conventions': ['.aider.conf.yml', 'read: [CONVENTIONS.md]', 'CONVENTIONS.md'],
  'Amazon Q’s resources': ['.amazonq/cli-agents/a.json', { resources: ['file://docs/**/*.md'] }, 'docs/b/a.md'],
  'VS Code’s folders': [VSCODE, { 'chat.instructionsFilesLocations': { docs: true } }, 'docs/a.instructions.md'],
  'CodeRabbit’s guidelines': [
    '.coderabbit.yaml',
    'knowledge_base: { code_guidelines: { filePatterns: [STYLE.md] } }',
    'STYLE.md',
  ],
}
const NOT_REACHED = {
  'a file that a hook works on': [CLAUDE, hook('eslint src/a.js'), 'src/a.js'],
  'a file after two dashes': [CLAUDE, hook('git diff -- src/a.sh; rm -f src/a.sh'), 'src/a.sh'],
  'a script’s argument': [CLAUDE, hook('node x.js src/a.js'), 'src/a.js'],
  'the whole project': [MCP, server({ command: 'node', args: ['${workspaceFolder}'] }), 'src/a.js'],
  'a task that waits to be run': ['.vscode/tasks.json', { tasks: [{ command: './x.sh' }] }, 'x.sh'],
  'a folder that is switched off': [VSCODE, { 'chat.instructionsFilesLocations': { docs: false } }, 'docs/a.md'],
}

let agentPaths
beforeAll(() => {
  const files = Object.entries({ ...REACHED, ...NOT_REACHED }).flatMap(([name, [path, content, target]]) => [
    [`${name}/${path}`, textOf(content)],
    [`${name}/${target}`, 'text\n'],
  ])
  agentPaths = cliReport(['scan'], { cwd: scratch(Object.fromEntries(files)) }).agentFiles.map(({ path }) => path)
})

test.each(Object.keys(REACHED))('%s: an agent file', (name) => {
  expect(agentPaths).toContain(`${name}/${REACHED[name][2]}`)
})

test.each(Object.keys(NOT_REACHED))('%s: no agent file', (name) => {
  expect(agentPaths).not.toContain(`${name}/${NOT_REACHED[name][2]}`)
})

test('a package script leads to the script that it runs', () => {
  const cwd = scratch({
    [CLAUDE]: textOf(hook('npm run -s lint')),
    'package.json': textOf({ scripts: { lint: 'node lint.js', build: 'node build.js' } }),
    'lint.js': '\n',
    'build.js': '\n',
  })

  const paths = cliReport(['scan'], { cwd }).agentFiles.map(({ path }) => path)

  expect(paths.sort()).toEqual([CLAUDE, 'lint.js', 'package.json'])
})

test('a config is read whatever name a link or a setting gives it', () => {
  const cwd = scratch({
    [CLAUDE]: { symlink: '../notes.md' },
    'notes.md': textOf({ disableAllHooks: true }),
    [CODEX]: 'agents.a.config_file = "../role.txt"',
    'role.txt': '# A role\napproval_policy = "never"',
  })

  const { findings } = cliReport(['scan'], { cwd })

  const found = findings.filter(({ rule }) => rule.startsWith('config/')).map(({ rule }) => rule)
  expect(found.sort()).toEqual(['config/approval', 'config/hooks-disabled'])
})
