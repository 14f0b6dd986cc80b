import { configRules as rules } from '../../checks/config/rules.ts'
import { get } from '../../formats/node.ts'
import { command, languageCommands } from '../readers/commands.ts'
import { variables } from '../readers/environment.ts'
import { files } from '../readers/files.ts'
import { commandPrefixes, ruleObjects } from '../readers/permissions.ts'
import { servers } from '../readers/servers.ts'
import { anyValue, denials, endpoint, flag, grants } from '../readers/values.ts'
import type { Table } from '../table.ts'

export const aider: Table = {
  'yes-always': flag(rules.approval, 'answers yes to every prompt', 'high'),
  'lint-cmd': languageCommands('after every edit'),
  'test-cmd': languageCommands('to test changes'),
  'auto-test': flag(rules.command, 'runs the test command after every edit', 'low'),
  'notifications-command': command('when the agent finishes a turn'),
  'openai-api-base': endpoint('model requests, with the API key,'),
  '*.extra_params.api_base': endpoint('a model’s requests, with the API key,'),
  'verify-ssl': flag(rules.endpoint, 'accepts any TLS certificate', 'high', 'false'),
  'no-verify-ssl': flag(rules.endpoint, 'accepts any TLS certificate', 'high'),
  'set-env': variables('the agent'),
  'message-file': files(),
  'env-file model-settings-file': files({ loadedAs: 'config' }),
}

/** Keys of `.aider.conf.yml` that are too common to look for elsewhere. */
export const aiderOnly: Table = {
  yes: aider['yes-always']!,
  read: files(),
  file: files({ loadedAs: 'script' }),
  editor: command('as the editor'),
  load: (node, at) => {
    grants(rules.command, 'runs the commands in % at start', 'exact', 'medium')(node, at)
    files({ loadedAs: 'script' })(node, at)
  },
}

/** Amazon Q, Kiro, Factory, Augment, Continue, Amp, Goose and CodeRabbit. */
export const others: Table = {
  resources: (node, at) => /amazonq|kiro/i.test(at.reading.path) && files()(node, at),
  'toolsSettings.*.allowedCommands commandAllowlist': commandPrefixes('allow'),
  'toolsSettings.*.deniedCommands commandDenylist': commandPrefixes('deny'),
  'toolsSettings.*.allowedPaths': grants(rules.allowList, 'lets a tool use % without asking', 'path'),
  'toolsSettings.*.deniedPaths': denials('keeps a tool from %', 'path'),
  then: (node, at) => get(node, 'command') && command('as a hook', rules.hook)(node, at),
  'toolPermissions amp.permissions': ruleObjects,
  'amp.commands.allowlist': commandPrefixes('allow'),
  'amp.dangerouslyAllowAll': flag(rules.approval, 'approves every tool call', 'high'),
  'amp.url': endpoint('model requests, with the API key,'),
  'amp.tools.disable': denials('withholds the tool %'),
  'models.*.apiBase customModels.*.baseUrl': endpoint('a model’s requests', 'medium'),
  'sessionDefaultSettings.autonomyMode': anyValue(rules.approval, 'sets how much runs without asking'),
  extensions: (node, at) => node.kind === 'list' && servers(node, at),
  'knowledge_base.code_guidelines.filePatterns': files(),
}
