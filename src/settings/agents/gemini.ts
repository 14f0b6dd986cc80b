import { configRules as rules } from '../../checks/config/rules.ts'
import { get, textOf, textsOf } from '../../formats/node.ts'
import type { SettingReader } from '../place.ts'
import { command } from '../readers/commands.ts'
import { files } from '../readers/files.ts'
import { allowedTools, recordToolRule, restrictedTools, toolLimit } from '../readers/permissions.ts'
import { commandPrompt } from '../readers/prompts.ts'
import { denials, endpoint, flag, grants, level, limit, safeguard, wordOf } from '../readers/values.ts'
import type { Table } from '../table.ts'

/** One `[[rule]]` of a policy file. */
const policyRule: SettingReader = (rule, at) => {
  const decision = wordOf(get(rule, 'decision'))
  if (decision === undefined) return
  const conditions = ['commandPrefix', 'commandRegex', 'argsPattern', 'mcpName'].flatMap((key) =>
    textsOf(get(rule, key)),
  )
  const tools = textsOf(get(rule, 'toolName'))
  for (const tool of tools.length > 0 ? tools : ['*']) {
    for (const condition of conditions.length > 0 ? conditions : [''])
      recordToolRule(tool, condition, decision, rule, at, `${tool} ${condition}`)
  }
}

/** Qwen Code uses the same keys. Those with no dot are the older spellings. */
export const gemini: Table = {
  'general.defaultApprovalMode tools.approvalMode approvalMode': level(rules.approval, 'approval', {
    usual: 'default plan allowlist',
    looser: { 'auto_edit auto-edit': 'medium', 'yolo unrestricted': 'high' },
  }),
  'autoAccept tools.autoAccept': flag(rules.approval, 'runs read-only tools without asking', 'low'),
  'security.{disableYoloMode,disableAlwaysAllow}': safeguard('forbids a mode with no prompts'),
  'security.{enablePermanentToolApproval,autoAddToPolicyByDefault}': flag(
    rules.approval,
    'lets an approval last for good',
    'low',
  ),
  'security.folderTrust.enabled': level(rules.approval, 'asking to trust a folder', {
    usual: 'true',
    looser: { false: 'medium' },
  }),
  'tools.allowed': allowedTools,
  'tools.core coreTools': toolLimit,
  'tools.exclude excludeTools': restrictedTools('deny'),
  'tools.confirmationRequired': restrictedTools('ask'),
  'tools.sandbox tools.sandbox.enabled sandbox security.toolSandboxing': level(rules.sandbox, 'sandbox', {
    safer: ['true docker podman sandbox-exec runsc lxc'],
    looser: { false: 'medium' },
  }),
  'tools.{sandboxNetworkAccess,sandbox.networkAccess}': flag(rules.network, 'lets commands use the network', 'medium'),
  'tools.{sandboxAllowedPaths,sandbox.allowedPaths}': grants(rules.sandbox, 'lets commands use %', 'path'),
  'tools.discoveryCommand toolDiscoveryCommand': command('to find tools'),
  'tools.callCommand toolCallCommand': command('to call tools'),
  'mcp.serverCommand mcpServerCommand': command('as an MCP server', rules.server),
  'mcp.allowed allowMCPServers': limit('the servers that may start', rules.server),
  'mcp.excluded excludeMCPServers': denials('refuses the server %'),
  'hooksConfig.enabled hooks.enabled tools.enableHooks': flag(rules.hooksOff, 'switches hooks off', 'high', 'false'),
  'hooksConfig.disabled hooks.disabled': grants(rules.hooksOff, 'switches the hook % off', 'exact', 'medium'),
  'security.environmentVariableRedaction.enabled': level(rules.environment, 'hiding secrets from commands', {
    safer: ['true'],
    looser: { false: 'low' },
  }),
  'security.environmentVariableRedaction.allowed': grants(rules.environment, 'passes % to commands'),
  'security.environmentVariableRedaction.blocked advanced.excludedEnvVars': denials('keeps the variable % out'),
  'telemetry.enabled': flag(rules.endpoint, 'switches telemetry on', 'low'),
  'telemetry.logPrompts': flag(rules.endpoint, 'puts prompts in telemetry', 'low'),
  'telemetry.otlpEndpoint': endpoint('telemetry', 'medium'),
  proxy: (node, at) => /:|\./.test(textOf(node) ?? '') && endpoint('network traffic')(node, at),
  'security.auth.baseUrl': endpoint('model requests, with the API key,'),
  'modelProviders.*.*.baseUrl': endpoint('a provider’s model requests', 'medium'),
  'context.fileName contextFileName': files({ match: 'name' }),
  'context.includeDirectories includeDirectories': grants(rules.sandbox, 'lets the agent work in %', 'path'),
  'context.includeDirectories': files({ only: '**/GEMINI.md' }),
  'policyPaths adminPolicyPaths': files({ loadedAs: 'config' }),
  policyPaths: grants(rules.allowList, 'takes tool rules from %', 'path'),
  'rule.*': policyRule,
  prompt: (node, at) => /\.toml$/i.test(at.reading.path) && commandPrompt(node, at),
}
