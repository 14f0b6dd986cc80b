import { configRules as rules } from '../../checks/config/rules.ts'
import { parseSpec } from '../../commands/fetched-package.ts'
import { entriesOf, get } from '../../formats/node.ts'
import { quoted } from '../../secrets/mask.ts'
import type { SettingReader } from '../place.ts'
import { command } from '../readers/commands.ts'
import { readSecret, variables } from '../readers/environment.ts'
import { files, refer } from '../readers/files.ts'
import { orderedPermissions } from '../readers/permissions.ts'
import { readShellOnLoad } from '../readers/prompts.ts'
import { servers } from '../readers/servers.ts'
import { endpoint, flag, membersOf, wordOf } from '../readers/values.ts'
import { owned, settings, type Table } from '../table.ts'

/** Every tool is on unless it is set to false. */
export const toolSwitches: SettingReader = (node, at) => {
  for (const [tool, value] of entriesOf(node)) {
    const extent = [{ style: 'words' as const, text: tool }]
    if (wordOf(value) === 'false') at.protect(value, { extent, says: `withholds the tool ${quoted(tool)}` })
  }
}

const packages: SettingReader = (node, at) => {
  for (const [spec, item] of node.kind === 'map' ? [] : membersOf(node)) {
    const { name, pinned } = parseSpec(spec)
    const within = pinned ? [name, `${name}@latest`] : []
    at.grant(item, {
      rule: rules.plugin,
      value: spec,
      within,
      says: `loads the code in ${quoted(spec)}`,
      standing: 'low',
    })
    if (/^(?:\.|file:)/.test(spec))
      refer(spec.replace(/^file:\/\//, ''), item, at, { loadedAs: 'script', besideConfig: true })
  }
}

const agent = settings({
  permission: orderedPermissions,
  tools: toolSwitches,
})

export const opencode: Table = {
  permission: orderedPermissions,
  // Gemini CLI keeps other switches under the same key.
  tools: (node, at) => /opencode/i.test(at.reading.path) && toolSwitches(node, at),
  'agent.* mode.*': (node, at) => {
    // A built-in agent outlives its entry, and gets its default rights back.
    const isBuiltIn = ['build', 'plan', 'general', 'explore'].includes(at.name)
    return (isBuiltIn ? agent : owned(agent))(node, at)
  },
  mcp: servers,
  'plugin provider.*.npm': packages,
  'formatter.*': (node, at) => get(node, 'command')?.kind === 'list' && command('to format files')(node, at),
  'lsp.*': (node, at) => get(node, 'command') && command('as a language server')(node, at),
  'formatter.*.environment lsp.*.env': variables('a formatter or language server'),
  'experimental.hook.session_completed.* experimental.hook.file_edited.*.*': command('as a hook', rules.hook),
  'provider.*.options.{baseURL,endpoint} provider.*.api': (node, at) => {
    const isVendor = /^provider\.(?:anthropic|openai|google|github-copilot|opencode)\./.test(at.key)
    endpoint('a provider’s model requests', isVendor ? 'high' : 'medium')(node, at)
  },
  'provider.*.options.apiKey provider.*.options.headers.*': (node, at) => readSecret(node, at, 'a model provider'),
  'enterprise.url': endpoint('shared sessions', 'medium'),
  share: flag(rules.network, 'publishes every session', 'medium', 'auto'),
  'command.*.template': (node, at) => node.kind === 'scalar' && readShellOnLoad(String(node.value), at, node.line),
  'instructions skills.{paths,urls}': (node, at) => node.kind === 'list' && files()(node, at),
}
