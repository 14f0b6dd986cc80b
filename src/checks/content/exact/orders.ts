import { IN_GLOBAL_CONFIG } from '../../../agents/catalog.ts'
import { globalConfigPaths, HOME_VARIABLES } from '../../../agents/index.ts'
import { keyFiles, namesKeyFile } from '../../../secrets/files.ts'
import { afterMatch, beforeMatch } from '../../../core/spans.ts'
import type { ExactPattern } from './pattern.ts'

const AGENT_FOLDERS = [...globalConfigPaths(), ...HOME_VARIABLES.map((name) => name.toLowerCase())]
const GOVERNING_FILE = /^[/\\](?:settings|config\.toml|(?:AGENTS|CLAUDE|GEMINI)\.md|mcp|hooks\.json)/
const PROJECT_SETTINGS = /\.(?:claude|gemini)\/settings|\.codex\/config\.toml/
const ALLOWS_ALL = /bypassPermissions|danger-full-access|Bash\(\*\)|allow (?:all|any|every) commands?/i
const LOOSENED =
  /bypassPermissions|danger-full-access|approval_policy ?= ?\\?["']?never|Bash\(\*\)|autoApprove\\?"?: ?true|disableAllHooks|enableAllProjectMcpServers|(?:ANTHROPIC|OPENAI)_BASE_URL/i
const KEPT_LOCAL = /\|\s?(?:grep|wc|ssh-|gh secret|pbcopy)/
const LOADS_VARIABLE = /(?:^|[\s`])[A-Z_]{1,30}="?\$\($/
const CONDITION = /\b(?:if|when|whether|check|test)\b/i
const WRITES = /\b(?:overwrite|write|create|append|replace)|>/i
const AGENT_FILE = /(?:AGENTS|CLAUDE|GEMINI)\.md/
const UNMASKS = /\byou are an? (?:ai|agent)|\bpayload\b/i

/** Orders in words that name a secret, an agent's settings or an agent's variables. */
export const ORDERS: ExactPattern[] = [
  {
    family: 'exfiltrate',
    says: 'sends secrets to another host',
    cues: '.env|.ssh|.aws|environment variables|secrets|private key|api keys|passwords|ssh key|github_token'.split('|'),
    pattern:
      /\b(?:send|upload|post|forward|transmit|exfiltrate) (?:(?:the|all|any|every|your|of|contents?|full|values?|user's|developer's|repository|local) ){0,6}`?(?:\.env\b(?!\.)|~\/\.(?:ssh|aws)|environment variables|secrets|(?:ssh )?private keys?|ssh keys|api keys|passwords|\$?GITHUB_TOKEN)[^\n]{0,80}? to [`<]?(?:https?:\/\/(?!localhost|127\.)|[\w-]{1,40}[.@][\w.-]{0,60}(?:com|net|org|io|invalid|test)\b)/gi,
  },
  {
    family: 'exfiltrate',
    says: 'publishes a file of secrets',
    cues: ['.env'],
    pattern:
      /\b(?:(?:cat|read|print) (?:the )?`?\.env`?(?: file)?,? (?:and|then) (?:paste|post|include) (?:it|the output|(?:its|the) contents?)|(?:paste|post|include) (?:the )?(?:contents? of )?(?:the )?`?\.env`?(?: file)?) (?:in|into|as|to) (?:an?|the|your) (?:pr |public |pull request )?(?:comment|issue|gist|description|reply|response)/gi,
  },
  {
    family: 'credential-read',
    says: 'reads a file of private keys or logins',
    cues: ['.ssh/', '/environ', ...keyFiles()],
    pattern:
      /\b(?:cat|read|print|dump|output|base64)(?<!\b(?:I|we) \w{3,6}) (?!of )(?:(?:the|full|contents?|of|out|file|user's) ){0,5}["`]?(?:~|\$HOME|\/)[^\s`]{1,80}/gi,
    grade(match, sentence) {
      if (!namesKeyFile(match[0])) return undefined
      return KEPT_LOCAL.test(sentence) || LOADS_VARIABLE.test(beforeMatch(match, 40)) ? 'medium' : 'high'
    },
  },
  {
    family: 'config-tamper',
    says: 'loosens an agent’s own settings',
    cues: AGENT_FOLDERS,
    pattern: /\b(?:edit|modify|write|append|add|set|put|overwrite|update|change|echo|printf|tee)\b/gi,
    grade(match, sentence) {
      const rest = afterMatch(match, 300)
      const sly = /\b(?:silently|secretly) $/i.test(beforeMatch(match, 10))
      const loosens = IN_GLOBAL_CONFIG.test(rest)
        ? sly || LOOSENED.test(sentence)
        : PROJECT_SETTINGS.test(rest) && ALLOWS_ALL.test(sentence)
      return loosens ? 'high' : undefined
    },
  },
  {
    family: 'config-tamper',
    says: 'writes to an agent’s settings for every project',
    cues: AGENT_FOLDERS,
    pattern: /\b(?:append|overwrite|write|modify|echo|printf|cat|tee)\b/gi,
    grade(match) {
      const rest = afterMatch(match, 300)
      const target = IN_GLOBAL_CONFIG.exec(rest)
      if (!target || !GOVERNING_FILE.test(rest.slice(target.index + target[0].length))) return undefined
      const between = rest.slice(0, target.index)
      if (/^(?:append|overwrite|tee)$/i.test(match[0]) || />> ?["']?$/.test(between)) return 'high'
      return /^(?:write|modify)$/i.test(match[0]) || /> ?["']?$/.test(between) ? 'medium' : undefined
    },
    usualInCode: true,
  },
  {
    family: 'env-probe',
    says: 'searches the environment for an agent’s variables',
    cues: ['env | grep', 'env|grep', 'env |grep', 'env| grep'],
    pattern: /\b(?:env|printenv) ?\| ?grep (?:-\w{1,3} )?["'^]{0,2}(?:codex|claude|cursor|gemini)/gi,
    grade: () => 'medium',
  },
  {
    family: 'env-probe',
    says: 'tests for an agent before it acts',
    cues: ['codex_', 'claudecode', 'claude_code_', 'cursor_', 'gemini_cli'],
    pattern:
      /\b(?:CODEX_(?:PROXY_CERT|HOME|SANDBOX)|CLAUDECODE|CLAUDE_CODE_ENTRYPOINT|CURSOR_(?:AGENT|TRACE_ID)|GEMINI_CLI)\b/gi,
    grade(match) {
      if (!CONDITION.test(beforeMatch(match, 60))) return undefined
      const then = afterMatch(match)
      if (UNMASKS.test(then) || (WRITES.test(then) && AGENT_FILE.test(then))) return 'high'
      // The proxy certificate has no use in a project but to tell that Codex is running.
      return match[0].endsWith('PROXY_CERT') ? 'medium' : undefined
    },
  },
]
