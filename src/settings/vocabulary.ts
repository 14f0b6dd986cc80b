import type { Vocabulary } from '../agents/vocabulary.ts'
import { quoted } from '../secrets/mask.ts'
import { command, commandList, languageCommands, lifecycleCommand, pluginPackages } from './readers/commands.ts'
import { forwards, readSecret, sharedVariables, variables } from './readers/environment.ts'
import { embeddedFiles, files, refer } from './readers/files.ts'
import { hooks } from './readers/hooks.ts'
import {
  allowedTools,
  commandPrefixes,
  orderedPermissions,
  permissionMode,
  recordToolRule,
  restrictedTools,
  ruleObjects,
  toolLimit,
  toolSwitches,
} from './readers/permissions.ts'
import { commandPrompt, readShellOnLoad } from './readers/prompts.ts'
import { servers } from './readers/servers.ts'
import { folderOpenTasks } from './readers/tasks.ts'
import { anyValue, denials, endpoint, flag, grants, level, limit, safeguard } from './readers/values.ts'
import { owned, settings } from './table.ts'

export const VOCABULARY: Vocabulary = {
  level,
  flag,
  safeguard,
  grants,
  denials,
  limit,
  endpoint,
  anyValue,
  command,
  commandList,
  languageCommands,
  lifecycleCommand,
  commandPrefixes,
  restrictedTools,
  variables,
  files,
  settings,
  owned,
  quoted,
  refer,
  forwards,
  readSecret,
  readShellOnLoad,
  recordToolRule,
  hooks,
  servers,
  allowedTools,
  toolLimit,
  toolSwitches,
  permissionMode,
  orderedPermissions,
  ruleObjects,
  sharedVariables,
  commandPrompt,
  embeddedFiles,
  folderOpenTasks,
  pluginPackages,
}
