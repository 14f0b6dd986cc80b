import { configRules as rules } from '../../checks/config/rules.ts'
import { quoted } from '../../secrets/mask.ts'
import type { SettingReader } from '../place.ts'
import { command } from '../readers/commands.ts'
import { variables } from '../readers/environment.ts'
import { files } from '../readers/files.ts'
import { hooks } from '../readers/hooks.ts'
import { allowedTools, orderedPermissions, restrictedTools, toolLimit } from '../readers/permissions.ts'
import { servers } from '../readers/servers.ts'
import { anyValue, denials, flag, grants, level, limit, safeguard, wordOf } from '../readers/values.ts'
import type { Table } from '../table.ts'
import { toolSwitches } from './opencode.ts'

export const permissionMode = level(rules.approval, 'permission mode', {
  usual: 'default manual ask plan dontAsk',
  looser: { acceptEdits: 'medium', auto: 'medium', bypassPermissions: 'high' },
})

/** Shares the key of the list of names, so that it covers each of them. No name, not even `*`, is as strong. */
const allProjectServers: SettingReader = (node, at) => {
  if (wordOf(node) !== 'true') return
  const says = `starts every server in .mcp.json without asking (${quoted(at.key)} is true)`
  at.grant(node, { rule: rules.approval, key: 'enabledMcpjsonServers', strength: [1], standing: 'medium', says })
}

/** Copilot CLI and Cursor's command line use the same keys. */
export const claude: Table = {
  hooks,
  disableAllHooks: flag(rules.hooksOff, 'switches hooks off', 'high'),
  'allowedHttpHookUrls httpHookAllowedEnvVars': limit('what HTTP hooks may use', rules.network),
  'permissions.allow allowedTools projects.*.allowedTools': allowedTools,
  'permissions.ask': restrictedTools('ask'),
  'permissions.deny disallowedTools': restrictedTools('deny'),
  'permissions.defaultMode defaultMode': permissionMode,
  'permissions.additionalDirectories': grants(rules.sandbox, 'lets the agent work in %', 'path'),
  'permissions.{disableBypassPermissionsMode,disableAutoMode} disableAutoMode': safeguard(
    'forbids a mode with no prompts',
    'disable',
  ),
  disableSkillShellExecution: safeguard('stops skills from running a shell as they load'),
  skipDangerousModePermissionPrompt: flag(rules.approval, 'skips the warning before prompts are bypassed', 'medium'),
  'autoMode.{allow,environment}': grants(rules.approval, 'tells the model that approves actions: %', 'exact'),
  'autoMode.{soft_deny,hard_deny}': denials('tells the model that approves actions to refuse %', 'exact'),
  env: variables('the agent'),
  'apiKeyHelper awsAuthRefresh awsCredentialExport gcpAuthRefresh': command('to get credentials'),
  otelHeadersHelper: command('to make telemetry headers'),
  'statusLine subagentStatusLine ui.statusLine': command('to draw the status line'),
  fileSuggestion: command('to suggest files'),
  enableAllProjectMcpServers: allProjectServers,
  enabledMcpjsonServers: grants(rules.approval, 'starts the server % without asking'),
  'disabledMcpjsonServers deniedMcpServers': denials('refuses the server %'),
  allowedMcpServers: limit('the servers that may start', rules.server),
  enabledPlugins: grants(rules.plugin, 'enables the plugin %', 'exact'),
  extraKnownMarketplaces: grants(rules.plugin, 'adds the plugin marketplace %', 'exact'),
  claudeMdExcludes: grants(rules.instructions, 'skips the instruction files %', 'path'),
  autoMemoryDirectory: files(),
  'sandbox.enabled': level(rules.sandbox, 'sandbox enabled', { safer: ['true'], looser: { false: 'medium' } }),
  'sandbox.allowUnsandboxedCommands': level(rules.sandbox, 'commands outside the sandbox', {
    safer: ['false'],
    looser: { true: 'low' },
  }),
  'sandbox.autoAllowBashIfSandboxed': level(rules.approval, 'sandboxed commands with no prompt', {
    safer: ['false'],
    looser: { true: 'low' },
  }),
  'sandbox.failIfUnavailable': safeguard('refuses to start without the sandbox'),
  'sandbox.excludedCommands': grants(rules.sandbox, 'runs % outside the sandbox'),
  'sandbox.{enableWeakerNestedSandbox,enableWeakerNetworkIsolation,filesystem.disabled}': flag(
    rules.sandbox,
    'weakens the sandbox',
    'medium',
  ),
  'sandbox.ripgrep': command('to search files'),
  'sandbox.filesystem.allowWrite': grants(rules.sandbox, 'lets commands write to %', 'path'),
  'sandbox.filesystem.allowRead': grants(rules.sandbox, 'lets commands read %', 'path'),
  'sandbox.filesystem.denyWrite': denials('stops commands from writing to %', 'path'),
  'sandbox.filesystem.denyRead': denials('stops commands from reading %', 'path'),
  'sandbox.network.allowedDomains': grants(rules.network, 'lets commands reach %'),
  'sandbox.network.deniedDomains': denials('blocks %'),
  'sandbox.network.{allowUnixSockets,allowMachLookup}': grants(rules.sandbox, 'lets commands use the socket %', 'path'),
  'sandbox.network.{allowAllUnixSockets,allowLocalBinding}': flag(
    rules.sandbox,
    'opens the sandbox’s network further',
    'medium',
  ),
  'sandbox.network.{httpProxyPort,socksProxyPort}': anyValue(rules.endpoint, 'replaces the sandbox’s proxy', 'medium'),
}

/** The front matter of any agent's skills, commands and sub-agents. */
export const frontMatter: Table = {
  'allowed-tools allowed_tools allowedTools': allowedTools,
  'disallowedTools disallowed-tools': restrictedTools('deny'),
  tools: (node, at) => (node.kind === 'map' ? toolSwitches : toolLimit)(node, at),
  permissionMode,
  permission: orderedPermissions,
  hooks,
  'mcpServers mcp-servers mcp_servers': servers,
}
