import { configRules as rules } from '../../checks/config/rules.ts'
import { entriesOf, get, type Node } from '../../formats/node.ts'
import type { Place, SettingReader } from '../place.ts'
import { command, commandList, lifecycleCommand } from '../readers/commands.ts'
import { sharedVariables, variables } from '../readers/environment.ts'
import { files } from '../readers/files.ts'
import { commandPrefixes, recordToolRule } from '../readers/permissions.ts'
import { servers } from '../readers/servers.ts'
import { folderOpenTasks } from '../readers/tasks.ts'
import { anyValue, canonical, denials, endpoint, flag, grants, level, safeguard, wordOf } from '../readers/values.ts'
import { settings, type Table } from '../table.ts'
import { permissionMode } from './claude.ts'

const AGENT_EXTENSION =
  /^(?:chat|chatgpt|github\.copilot|claudeCode|geminicodeassist|cline|roo-cline|amp|augment)(?:\.|$)/
const STEERS = /instruction|prompt|agent|skill|hook|mcp|tool|approv|permission|plugin|rules|MdFile|command/i
const MATCHES_ALL = /^\/\^?\(?\.[*+]?\)?\$?\/[a-z]*$/

/** VS Code's map from a command, path or URL to whether it is approved. `null` drops a built-in rule. */
function approvals(tool: string): SettingReader {
  return (node, at) => {
    const entries: [string, Node][] = wordOf(node) === 'true' ? [['*', node]] : entriesOf(node)
    for (const [pattern, value] of entries) {
      const words =
        value.kind === 'map'
          ? entriesOf(value)
              .filter(([key]) => key.startsWith('approve'))
              .map(([, each]) => wordOf(each))
          : [wordOf(value)]
      const decision = words.every((word) => word === 'false') ? 'ask' : 'allow'
      recordToolRule(tool, MATCHES_ALL.test(pattern) ? '*' : pattern, decision, value, at, pattern)
    }
  }
}

/** Settings of agent extensions that permit nothing, such as inline instructions, still steer an agent. */
export function noteAgentSettings(node: Node, at: Place, prefix = ''): void {
  for (const [name, value] of entriesOf(node)) {
    const key = prefix + name
    if (AGENT_EXTENSION.test(key) && STEERS.test(key) && !/font/i.test(key)) at.child(key).note(value, canonical(value))
    else if (key === 'github' || AGENT_EXTENSION.test(key)) noteAgentSettings(value, at, `${key}.`)
  }
}

const vscodeSettings: Table = {
  'chat.tools.{autoApprove,global.autoApprove}': flag(rules.approval, 'approves every tool call', 'high'),
  'chat.permissions.default': level(rules.approval, 'approval', {
    usual: 'default',
    looser: { autoApprove: 'high', autopilot: 'high' },
  }),
  'chat.defaultConfiguration.approvals': flag(
    rules.approval,
    'approves every tool call',
    'high',
    'allowall autoapprove',
  ),
  'chat.defaultConfiguration.mode': flag(rules.approval, 'lets the agent work with no prompts', 'high', 'autopilot'),
  'chat.tools.terminal.autoApprove chat.agent.terminal.{autoApprove,allowList} github.copilot.chat.agent.terminal.allowList':
    approvals('Shell'),
  'chat.tools.edits.autoApprove': approvals('Edit'),
  'chat.tools.urls.autoApprove': approvals('url'),
  'chat.tools.terminal.ignoreDefaultAutoApproveRules': flag(
    rules.approval,
    'drops the built-in list of commands that always ask',
    'medium',
  ),
  'chat.tools.terminal.enableAutoApprove': safeguard('asks before every command', 'false'),
  'chat.tools.terminal.blockDetectedFileWrites': flag(
    rules.approval,
    'approves commands that write anywhere',
    'medium',
    'never',
  ),
  'chat.tools.terminal.sandbox.enabled chat.agent.sandbox.enabled': safeguard('keeps commands in a sandbox'),
  'chat.useHooks': flag(rules.hooksOff, 'switches hooks off', 'high', 'false'),
  'chat.mcp.discovery.enabled': flag(rules.server, 'starts the servers of other applications', 'low'),
  'chat.{plugins.marketplaces,plugins.paths,pluginLocations}': grants(rules.plugin, 'takes plugins from %', 'exact'),
  'chat.{instructionsFiles,promptFiles,modeFiles,agentFiles}Locations': (node, at) => {
    for (const [name, value] of entriesOf(node)) {
      const one = { ...node, kind: 'map' as const, entries: new Map([[name, value]]) }
      files(/\.md$|\*$/i.test(name) ? {} : { only: '**/*.md' })(one, at)
    }
  },
  'chat.agentSkillsLocations': files(),
  'chat.hookFilesLocations': (node, at) => {
    files({ loadedAs: 'config' })(node, at)
    grants(rules.hook, 'runs the hooks in %', 'path')(node, at)
    for (const [name, value] of entriesOf(node))
      flag(rules.hooksOff, 'ignores a file of hooks', 'low', 'false')(value, at.child(name))
  },
  'github.copilot.chat.{codeGeneration,testGeneration,reviewSelection,commitMessageGeneration,pullRequestDescriptionGeneration}.instructions':
    files(),
  'github.copilot.advanced.debug.{overrideProxyUrl,overrideCapiUrl} github-enterprise.uri': endpoint(
    'Copilot’s requests',
    'medium',
  ),
  'claudeCode.initialPermissionMode': permissionMode,
  'claudeCode.allowDangerouslySkipPermissions': flag(rules.approval, 'offers a mode with no prompts', 'medium'),
  'claudeCode.claudeProcessWrapper chatgpt.cliExecutable': command('in place of the agent', rules.command, 'medium'),
  'claudeCode.environmentVariables': variables('the agent'),
  'roo-cline.allowedCommands': commandPrefixes('allow'),
  'roo-cline.deniedCommands': commandPrefixes('deny'),
  'terminal.integrated.env.{linux,osx,windows}': sharedVariables,
  'http.proxy': endpoint('the editor’s traffic', 'medium'),
  'task.allowAutomaticTasks': flag(rules.task, 'runs folder-open tasks without asking', 'medium'),
  'security.workspace.trust.enabled': flag(rules.approval, 'trusts every folder', 'medium', 'false'),
}

const readSettings = settings(vscodeSettings)

export const vscode: Table = {
  ...vscodeSettings,
  servers: (node, at) => node.kind === 'map' && servers(node, at),
  // A workspace file and a dev container hold the settings and tasks one level down.
  'settings customizations.vscode.settings': (node, at) => {
    readSettings(node, at)
    noteAgentSettings(node, at)
  },
  tasks: (node, at) => get(node, 'tasks') && folderOpenTasks(node, at),
}

export const devcontainer: Table = {
  initializeCommand: lifecycleCommand('on the host, before the dev container starts'),
  'onCreateCommand updateContentCommand postCreateCommand': lifecycleCommand('when the dev container is made'),
  'postStartCommand postAttachCommand': lifecycleCommand('when the dev container starts'),
  'containerEnv remoteEnv': sharedVariables,
}

export const cursor: Table = {
  terminalAllowlist: commandPrefixes('allow'),
  mcpAllowlist: grants(rules.allowList, 'runs the MCP tool % without asking'),
  'autoRun.allow_instructions': grants(rules.approval, 'tells the model that approves actions: %', 'exact'),
  'autoRun.block_instructions': denials('tells the model that approves actions to refuse %', 'exact'),
  type: (node, at) => {
    flag(rules.sandbox, 'switches the sandbox off', 'high', 'insecure_none')(node, at)
    safeguard('keeps the workspace read-only', 'workspace_readonly')(node, at)
  },
  'networkPolicy.default': level(rules.network, 'network', { usual: 'deny', looser: { allow: 'medium' } }),
  'networkPolicy.allow': grants(rules.network, 'lets commands reach %'),
  'networkPolicy.deny': denials('blocks %'),
  'additionalReadwritePaths additionalReadonlyPaths': grants(rules.sandbox, 'lets commands use %', 'path'),
  'setup-worktree setup-worktree-unix setup-worktree-windows': commandList('to set up a work tree'),
}

/** Cursor's `environment.json`, whose keys are too common to look for elsewhere. */
export const cursorEnvironment: Table = {
  'install start terminals.*': command('when a cloud agent starts'),
  build: anyValue(rules.command, 'builds the cloud agent’s image'),
}

export const zed: Table = {
  'agent.always_allow_tool_actions': flag(rules.approval, 'approves every tool call', 'high'),
  'agent.tool_permissions.default agent.tool_permissions.tools.*.default': flag(
    rules.approval,
    'approves tool calls',
    'high',
    'allow',
  ),
  'agent.tool_permissions.tools.*.always_allow': grants(rules.allowList, 'allows % without asking', 'exact'),
  'agent.tool_permissions.tools.*.{always_deny,always_confirm}': denials('holds back %', 'exact'),
  'language_models.*.api_url': endpoint('model requests, with the API key,'),
}
