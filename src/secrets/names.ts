import { AGENTS } from '../agents/index.ts'
import { isOtherMachine } from '../core/hosts.ts'

const SECRET_WORD =
  /(?:^|[^a-z])(?:key|pat|pass|auth|authorization|bearer|cookie|dsn|jwt|sig|signature)$|_pwd$|token(?!s|iz)|(?:api|auth|access|bot|gh|github|gitlab|npm)_tokens|secret|passw|passphrase|credential|creds|apikey|(?:access|private|api)[_-]key|_key_|webhook|connection_?string|auth_(?:sock|config)$|database_url$/i
const NOT_SECRET = /^GIT_CONFIG_KEY_\d+$|(?:public|publishable)_key|token_(?:limit|count|budget)$/i
const SWITCH = /^(?:true|false|yes|no|on|off|none|\d)?$/i
const SECRET_VALUE = /:\/\/[^\s/:@]{0,256}:[^\s/@]{1,512}@|PRIVATE KEY-----/
/** The prefixes that services give their tokens. */
export const TOKEN_SHAPE =
  /(?<![a-zA-Z\d][_-]?)(?:(?:sk|pk|rk|gh[opsur]|github_pat|glpat|xox[a-z]|npm|hf|pypi)[_-][\w-]{12,}|(?:AKIA|ASIA|AIza|eyJ)[\w.-]{12,})/g
const VARIABLE =
  /\$\{\{ *\w+\.(\w+)|\$\{(?:(?:env|localEnv|input):|process\.env\.)?([\w-]+)|\$(\w+)|\{env:(\w+)|%([a-z_]\w{2,})%/gi

/** Credentials that are good at one service only, with that service's hosts. */
const SERVICE_KEYS: [name: RegExp, hosts: RegExp][] = [
  [/^(?:GITHUB|GH)_(?:\w*TOKEN|PAT)$/, /(?:^|\.)(?:github|githubcopilot|githubusercontent|ghe)\.com$|^ghcr\.io$/],
  [/^AWS_(?:SECRET_ACCESS_KEY|SESSION_TOKEN)$/, /\.(?:amazonaws\.com|aws)$/],
  [/^NPM_TOKEN$/, /\.npmjs\.(?:org|com)$/],
]

/** Whether a variable, a setting, a flag or a header of this name holds a secret. */
export function isSecretName(name: string): boolean {
  const words = name.replace(/(?<=[a-z])(?=[A-Z])/g, '_')
  return SECRET_WORD.test(words) && !NOT_SECRET.test(words)
}

/** The same for a variable whose value may be known. A value can show a secret, or show that there is none. */
export function isSecretVariable(name: string, value?: string): boolean {
  if (value === undefined) return isSecretName(name)
  if (SECRET_VALUE.test(value) || (value.search(TOKEN_SHAPE) === 0 && isToken(value))) return true
  return isSecretName(name) && !SWITCH.test(value) && !/database_url$/i.test(name)
}

/** Whether a word with a token's prefix is one. `npm_config_registry` and `sk-learn-pipelines` are names. */
export function isToken(word: string): boolean {
  return /^(?:gh[opsur]|github_pat|glpat|xox.|sk-(?:ant|proj)|sk_(?:live|test))[_-]|[\dA-Z]|[a-z]{20}/.test(word)
}

export function secretVariables(env: NodeJS.ProcessEnv): string[] {
  return Object.keys(env)
    .filter((name) => isSecretVariable(name, env[name] ?? ''))
    .sort()
}

/** The variables that a value draws on, in any agent's syntax. */
export function variablesIn(text: string): string[] {
  return [...new Set(Array.from(text.matchAll(VARIABLE), (match) => match.slice(1).find(Boolean)!))]
}

/** The hosts at which a well-known credential belongs. */
export function hostsOfKey(variable: string): RegExp | undefined {
  const ofAgent = AGENTS.find(({ keys = {} }) => Object.hasOwn(keys, variable))?.keys![variable]
  return ofAgent ?? SERVICE_KEYS.find(([name]) => name.test(variable))?.[1]
}

/** Whether this variable is a well-known credential that has no business at this host. */
export function isForeignTo(variable: string, host: string): boolean {
  return isOtherMachine(host) && hostsOfKey(variable)?.test(host) === false
}
