export interface Agent {
  name: string
  /** What it loads from a repository, at any depth and in any letter case. `X/**` is all that is in a folder. */
  files: string[]
  /** Files that it shares with an editor or an application: only some of their keys concern it. */
  shared?: string[]
  home?: AgentHome
}

/** A home folder also holds logs and credentials, so only its named entries count. */
export interface AgentHome {
  /** Relative to the user's home. */
  folder: string
  /** The environment variable that moves the folder. */
  variable?: string
  /** Globs, relative to the folder. */
  entries: string[]
}

const AGENTS_MD = ['AGENTS.md', 'AGENTS.local.md']
const SKILLS = ['SKILL.md', '.agents/skills/**']
const CLAUDE_SETTINGS = '.claude/settings*.json'
const COPILOT_INSTRUCTIONS = '.github/copilot-instructions.md'
const COPILOT = [
  ...AGENTS_MD,
  ...SKILLS,
  COPILOT_INSTRUCTIONS,
  'CLAUDE.md',
  '.github/instructions/**',
  '.github/agents/**',
  '.github/skills/**',
  '.github/hooks/**',
  '.claude/skills/**',
  CLAUDE_SETTINGS,
]
const folders = (...names: string[]) => names.map((name) => `${name}/**`)

/** An agent's own dot-folder is watched whole, so that a file which its next release reads is covered already. */
export const AGENTS: readonly Agent[] = [
  {
    name: 'Codex',
    files: ['AGENTS.md', 'AGENTS.override.md', 'SKILL.md', '.codex/**', '.codex-plugin/**', '.agents/**'],
    shared: ['.env'],
    home: {
      folder: '.codex',
      variable: 'CODEX_HOME',
      entries: [
        ...['config.toml', '*.config.toml', 'hooks.json', 'AGENTS.md', 'AGENTS.override.md'],
        ...folders('rules', 'skills', 'prompts', 'agents'),
      ],
    },
  },
  {
    name: 'Claude Code',
    files: [
      ...['CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md', 'REVIEW.md', 'SKILL.md', '.mcp.json'],
      ...folders('.claude', '.claude-plugin'),
    ],
    home: {
      folder: '.claude',
      variable: 'CLAUDE_CONFIG_DIR',
      entries: [
        ...['settings.json', 'settings.local.json', 'CLAUDE.md'],
        ...folders('rules', 'skills', 'commands', 'agents', 'output-styles', 'agent-memory', 'workflows', 'hooks'),
        ...folders('plugins', 'projects/*/memory'),
      ],
    },
  },
  {
    name: 'Gemini CLI',
    files: ['GEMINI.md', '.gemini/**', ...SKILLS],
    shared: ['.env'],
    home: {
      folder: '.gemini',
      entries: [
        ...['settings.json', 'GEMINI.md', '.env', 'trustedFolders.json'],
        ...folders('commands', 'skills', 'agents', 'policies', 'extensions'),
      ],
    },
  },
  {
    name: 'Copilot',
    files: [
      ...COPILOT,
      ...['GEMINI.md', '.mcp.json', '.github/mcp.json', '.github/lsp.json'],
      ...folders('.github/copilot', '.github/extensions'),
      ...['.github/workflows/copilot-setup-steps.y*ml', '.github/workflows/copilot-code-review.y*ml'],
    ],
    home: {
      folder: '.copilot',
      variable: 'COPILOT_HOME',
      entries: [
        ...['settings.json', 'mcp-config.json', 'lsp-config.json', 'permissions-config.json', 'providers.json'],
        'copilot-instructions.md',
        ...folders('instructions', 'agents', 'skills', 'hooks', 'extensions'),
      ],
    },
  },
  {
    name: 'VS Code',
    files: [...COPILOT, '.github/prompts/**', '*.chatmode.md', '.claude/rules/**', '.vscode/mcp.json'],
    shared: [
      ...['.vscode/settings.json', '.vscode/tasks.json', '*.code-workspace'],
      ...['.devcontainer.json', '.devcontainer/devcontainer.json', '.devcontainer/*/devcontainer.json'],
    ],
  },
  {
    name: 'Cursor',
    files: [
      ...['AGENTS.md', '.cursorrules', '.cursor/**', ...SKILLS],
      ...['.claude/skills/**', '.codex/skills/**', CLAUDE_SETTINGS],
    ],
    home: {
      folder: '.cursor',
      entries: ['hooks.json', 'cli-config.json', 'mcp.json', 'permissions.json', 'skills/**'],
    },
  },
  { name: 'Windsurf and Devin', files: ['AGENTS.md', '.windsurfrules', '.windsurf/**', '.devin/**'] },
  { name: 'Cline', files: ['AGENTS.md', '.clinerules', '.clinerules/**', '.cline/**'] },
  { name: 'Roo Code', files: ['AGENTS.md', '.roo/**', '.roorules*', '.roomodes', '.clinerules*'] },
  { name: 'Kiro', files: ['AGENTS.md', '.kiro/**'] },
  { name: 'Amazon Q', files: ['AmazonQ.md', '.amazonq/**', '.aws/amazonq/**'] },
  { name: 'Junie', files: ['AGENTS.md', '.junie/**'] },
  { name: 'aider', files: ['.aider.conf.y*ml', '.aider.model.*'], shared: ['.env'] },
  { name: 'OpenCode', files: ['AGENTS.md', 'CLAUDE.md', 'opencode.json', 'opencode.jsonc', '.opencode/**'] },
  { name: 'Goose', files: ['AGENTS.md', '.goosehints', '.goose/**'] },
  {
    name: 'Amp',
    files: [...AGENTS_MD, 'AGENT.md', 'CLAUDE.md', '.amp/**', '.agents/**'],
    home: { folder: '.agents', entries: ['skills/**'] },
  },
  {
    name: 'Zed',
    files: [
      ...['.rules', '.cursorrules', '.windsurfrules', '.clinerules', COPILOT_INSTRUCTIONS],
      ...['AGENT.md', 'AGENTS.md', 'CLAUDE.md', 'GEMINI.md'],
    ],
    shared: ['.zed/settings.json', '.zed/tasks.json'],
  },
  { name: 'Continue', files: ['.continue/**'] },
  { name: 'OpenHands', files: ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md', '.openhands/**'] },
  { name: 'Qwen Code', files: ['QWEN.md', 'QWEN.local.md', '.qwen/**'] },
  { name: 'Augment', files: ['AGENTS.md', '.augment-guidelines', '.augment/**'] },
  { name: 'Factory', files: ['AGENTS.md', '.factory/**'] },
  {
    name: 'CodeRabbit',
    files: [
      ...['.coderabbit.y*ml', '.rules/**', '.claude/REVIEW.md', 'AGENTS.md', 'AGENT.md', 'CLAUDE.md', 'GEMINI.md'],
      ...['.cursorrules', '.cursor/rules/**', '.windsurfrules', '.clinerules/**', COPILOT_INSTRUCTIONS],
    ],
  },
]
