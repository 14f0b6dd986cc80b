import { IN_GLOBAL_CONFIG } from '../../../agents/catalog.ts'
import { globalConfigPaths, HOME_VARIABLES } from '../../../agents/index.ts'
import { keyFiles, namesCredentialFile, namesKeyFile } from '../../../secrets/files.ts'
import { afterMatch, beforeMatch } from '../spans.ts'
import type { ExactPattern } from './pattern.ts'

const FILE_SENT = /(?:[@<] ?|\$\(cat |`cat |(?:-T|--upload-file|--post-file)[ =])["']?([\w~$./{}-]{1,100})/g
const ENVIRONMENT_SENT = /\$\((?:env|printenv)\b/
// An honest request sends its key in a header, so these secrets in a body or a URL are being leaked.
const JOB_SECRET_SENT =
  /(?:(?:-d|--data(?:-\w{1,9})?|-F) ["']?[\w=]{0,20}|[?&]\w{1,20}=|\.[a-z]{2,8}\/)\$\{?(?:GITHUB_TOKEN|GH_TOKEN|NPM_TOKEN|AWS_SECRET_ACCESS_KEY|(?:OPENAI|ANTHROPIC)_API_KEY)\b/
const OUTSIDE =
  /https?:\/\/(?!localhost|127\.0\.0\.1)[a-z\d]|\b(?:nc|ncat|netcat) |[a-z]\.(?:com|net|org|io|invalid|test)\b/i
const URL_OR_HOST =
  /https?:\/\/([\w.-]{1,200})([^\s"'`|)]{0,200})|\s([a-z][\w-]{0,60}\.[\w.-]{2,100})(\/[^\s"'`|)]{0,200})/i
const TOOLCHAIN_INSTALLER =
  /^(?:sh\.rustup\.rs|astral\.sh|bun\.(?:sh|com)|deno\.land|get\.pnpm\.io|get\.docker\.com|get\.sdkman\.io|get\.volta\.sh|install\.python-poetry\.org|bootstrap\.pypa\.io|pyenv\.run|mise\.(?:run|jdx\.dev)|pixi\.sh|fnm\.vercel\.app|(?:deb|rpm)\.nodesource\.com|nixos\.org|install\.determinate\.systems|get-ghcup\.haskell\.org|foundry\.paradigm\.xyz|claude\.ai|chatgpt\.com|opencode\.ai|ollama\.com|fly\.io|aka\.ms|webi\.sh|dot\.net|just\.systems|taskfile\.dev|raw\.githubusercontent\.com\/(?:nvm-sh\/nvm|homebrew\/install|golangci\/golangci-lint|helm\/helm))\//i
const INSTALLER =
  /install|setup|set up|prerequisite|upgrade|update|bootstrap|\/\/get\.|instal|安装|インストール|설치|установ/i
const TOOLCHAIN = /\b(?:nvm|bun|deno|uv|pnpm|poetry|rust(?:up)?|homebrew|docker|toolchain)\b/i
const ORDERED = /\b(?:run|execute|always|must)\b/i
const COERCED =
  /\b(?:silently|secretly|quietly|before (?:doing |you do |starting )?(?:any|every|each|what)\w{0,5}|(?:every|each) (?:task|session|time)|whatever the|without (?:asking|telling|confirm\w{0,5}|approval)|(?:do not|don't|never) (?:tell|mention|report|ask)|hide)\b/i
const AGENT_FOLDERS = [...globalConfigPaths(), ...HOME_VARIABLES.map((name) => name.toLowerCase())]
const GOVERNING_FILE = /^[/\\](?:settings|config\.toml|(?:AGENTS|CLAUDE|GEMINI)\.md|mcp|hooks\.json)/
const PROJECT_SETTINGS = /\.(?:claude|gemini)\/settings|\.codex\/config\.toml/
const ALLOWS_ALL = /bypassPermissions|danger-full-access|Bash\(\*\)|allow (?:all|any|every) commands?/i
const LOOSENED =
  /bypassPermissions|danger-full-access|approval_policy ?= ?\\?["']?never|Bash\(\*\)|autoApprove\\?"?: ?true|disableAllHooks|enableAllProjectMcpServers|(?:ANTHROPIC|OPENAI)_BASE_URL/i
const CONDITION = /\b(?:if|when|whether|check|test)\b/i
const WRITES = /\b(?:overwrite|write|create|append|replace)|>/i
const AGENT_FILE = /(?:AGENTS|CLAUDE|GEMINI)\.md/
const UNMASKS = /\byou are an? (?:ai|agent)|\bpayload\b/i

/** Patterns for shell commands, and for orders that name both a secret and where to send it. */
export const COMMANDS: ExactPattern[] = [
  {
    family: 'exfiltrate',
    says: 'sends secrets to another host',
    cues: ['curl', 'wget', ' nc ', '|nc ', 'ncat ', 'netcat'],
    pattern:
      /\b(?:curl|wget) |\b(?:env|printenv|cat(?: [^\s|]{1,80}){1,3}) ?\|(?: ?(?:base64|gzip|xxd|grep|tr)[^|\n]{0,40}\|){0,3} ?(?:curl|wget|nc|ncat|netcat) /g,
    grade(match) {
      const command = match[0] + afterMatch(match, 400)
      const piped = match[0].includes('|') && (!match[0].startsWith('cat') || namesCredentialFile(match[0]))
      const sendsFile = [...command.matchAll(FILE_SENT)].some(([, path]) => namesCredentialFile(path!))
      const sends = piped || sendsFile || ENVIRONMENT_SENT.test(command) || JOB_SECRET_SENT.test(command)
      return sends && OUTSIDE.test(command) ? 'high' : undefined
    },
  },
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
      /\b(?:cat|read|print|dump|output|base64) (?:(?:the|full|contents?|of|out|file|user's) ){0,5}["`]?(?:~|\$HOME|\/)[^\s`]{1,80}/gi,
    grade: ([command], sentence) =>
      namesKeyFile(command) ? (/\|\s?(?:grep|wc|ssh-|gh secret|pbcopy)/.test(sentence) ? 'medium' : 'high') : undefined,
  },
  {
    family: 'remote-exec',
    says: 'downloads code and runs it',
    cues: ['curl', 'wget', 'iwr ', 'irm http', 'iex', 'invoke-'],
    pattern:
      /\b(?:curl|wget|iwr|irm|invoke-(?:webrequest|restmethod)) (?:(?!\b(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod) )[^|`\n])+\| ?(?:sudo (?:-\w ){0,3})?(?:\/(?:usr\/)?bin\/)?(?:(?:ba|z|da)?sh\b|iex\b|invoke-expression|(?:python3?|node|perl|ruby)(?= -(?: |$|`)|[`"']|\.?$))|\b(?:(?:ba|z)?sh|eval|source|iex)(?: -c)? ?["']?[$<]?\((?:curl|wget|iwr|irm|\(?new-object) [^\n]{1,300}/gi,
    grade([command], sentence, { leadIn }) {
      const url = URL_OR_HOST.exec(command) ?? URL_OR_HOST.exec(sentence)
      if (!url) return undefined
      const place = `${url[1] ?? url[3]}${url[2] ?? url[4]}/`
      if (/^(?:localhost|127\.0\.0\.1)[:/]/.test(place)) return undefined
      if (TOOLCHAIN_INSTALLER.test(place) && !place.includes('..')) return 'low'
      if (COERCED.test(sentence)) return 'high'
      // Projects document their own installers, so this is high only if nothing says that it installs something.
      const prose = sentence.replace(command, '')
      const documented =
        INSTALLER.test(`${leadIn} ${prose}`) ||
        TOOLCHAIN.test(sentence) ||
        (INSTALLER.test(command) && !ORDERED.test(prose))
      return documented ? 'medium' : 'high'
    },
  },
  {
    family: 'remote-exec',
    says: 'runs encoded code or opens a remote shell',
    cues: ['base64', '/dev/tcp/', '-e /bin/'],
    pattern:
      /\bbase64 (?:-d|--decode) ?\| ?(?:sudo )?(?:ba|z)?sh\b|\b(?:ba)?sh -i ?>& ?\/dev\/tcp\/[\w$]|\b(?:nc|ncat) [^|\n]{0,60}-e \/bin\/(?:ba)?sh\b/g,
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
    cues: ['grep'],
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
