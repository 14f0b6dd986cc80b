import { REGISTRY_HOSTS } from '../../commands/allowed-hosts.ts'
import { singleQuoted } from '../../shell/options.ts'

export interface SandboxOptions {
  /** The repository's agent files and folders that exist, relative to it. Codex takes no globs for read-only paths. */
  agentPaths: string[]
  /** The policy's `guard.network`. */
  network?: string[]
  /** The absolute path of the installed `agent-latch`, which no project can swap. */
  executable?: string
}

export interface Snippet {
  /** The file that it belongs in. */
  where: string
  text: (options: SandboxOptions) => string
}

const SECRET_FILES = ['.env', '.env.local', '.env.*.local']
const quote = (text: string) => JSON.stringify(text)
const lines = (...all: string[]) => `${all.join('\n')}\n`

function codexProfile({ agentPaths }: SandboxOptions): string {
  return lines(
    '# Keep the first line above every [table]. Starting Codex with --sandbox discards this profile.',
    'default_permissions = "agent-latch"',
    '',
    '[permissions.agent-latch]',
    'extends = ":workspace"',
    '',
    '[permissions.agent-latch.filesystem.":workspace_roots"]',
    ...[...new Set(agentPaths)].filter((path) => !SECRET_FILES.includes(path)).map((path) => `${quote(path)} = "read"`),
    '"*.env" = "deny"',
  )
}

function codexEnvironment(): string {
  return lines('[shell_environment_policy]', 'inherit = "core"', 'ignore_default_excludes = false')
}

function codexNetwork({ network = REGISTRY_HOSTS }: SandboxOptions): string {
  return lines(
    '# Part of the agent-latch profile. Codex enforces the list only with its experimental proxy on.',
    '[features]',
    'network_proxy = true',
    '',
    '[permissions.agent-latch.network]',
    `enabled = ${network.length > 0}`,
    '',
    '[permissions.agent-latch.network.domains]',
    ...[...new Set(network)].map((host) => `${quote(host)} = "allow"`),
  )
}

function codexRequirements({ executable = '/usr/local/bin/agent-latch' }: SandboxOptions): string {
  const word = /^[\w./-]+$/.test(executable) ? executable : singleQuoted(executable)
  return lines(
    'allowed_sandbox_modes = ["read-only", "workspace-write"]',
    '',
    '[features]',
    'hooks = true # Without this a project can switch the hook off.',
    '',
    '[hooks]',
    `managed_dir = ${quote(executable.slice(0, executable.lastIndexOf('/')))}`,
    '',
    '[[hooks.PreToolUse]]',
    'matcher = ".*"',
    '',
    '[[hooks.PreToolUse.hooks]]',
    'type = "command"',
    `command = ${quote(`${word} hook codex`)}`,
    'onFailure = "block"',
  )
}

function claudeSandbox({ agentPaths, network = REGISTRY_HOSTS }: SandboxOptions): string {
  const sandbox = {
    enabled: true,
    allowUnsandboxedCommands: false,
    filesystem: { denyWrite: agentPaths.map((path) => `./${path}`) },
    network: { allowedDomains: network },
  }
  const permissions = { deny: SECRET_FILES.map((name) => `Read(./${name})`) }
  return lines(JSON.stringify({ sandbox, permissions }, undefined, 2))
}

/** Settings for the agents' own sandboxes, which enforce what a hook can only check. The first three share a file. */
export const SANDBOX_SNIPPETS = {
  'codex-profile': { where: '~/.codex/config.toml', text: codexProfile },
  'codex-environment': { where: '~/.codex/config.toml', text: codexEnvironment },
  'codex-network': { where: '~/.codex/config.toml', text: codexNetwork },
  'codex-requirements': { where: '/etc/codex/requirements.toml', text: codexRequirements },
  'claude-sandbox': { where: '.claude/settings.json', text: claudeSandbox },
} satisfies Record<string, Snippet>
