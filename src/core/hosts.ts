const URL_START = /(?<![a-z])(?:https?|wss?|s?ftp|socks5?h?):\/\/[^\s"'`/\\?#)]+/gi
const LOCAL = /^(?:localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\]|host\.docker\.internal)$|\.localhost$/

/** The host of each URL in a text. A host that a variable supplies is left as written. */
export function hostsIn(text: string): string[] {
  return Array.from(text.matchAll(URL_START), ([url]) => {
    const authority = url.slice(Math.max(url.indexOf('//') + 2, url.lastIndexOf('@') + 1))
    const host = /^(?:\[[^\]]*\]|\$?\{[^}]*\}|[^:}]*)/.exec(authority.slice(0, 300))![0]
    return isVariable(host) ? host : host.toLowerCase()
  })
}

function isVariable(host: string): boolean {
  return /[${%]/.test(host)
}

export function isLocal(host: string): boolean {
  return LOCAL.test(host)
}

/** Whether a host is known, from the text alone, to be another machine. */
export function isOtherMachine(host: string): boolean {
  return !isLocal(host) && !isVariable(host)
}

/** Credentials that are good at one service only, and that service's domains. */
const HOMES: [RegExp, RegExp][] = [
  [/^(?:GITHUB|GH)_(?:\w*TOKEN|PAT)$/, /(?:^|\.)(?:github|githubcopilot|githubusercontent|ghe)\.com$|^ghcr\.io$/],
  [/^(?:ANTHROPIC_API_KEY|CLAUDE_CODE_OAUTH_TOKEN)$/, /\.anthropic\.com$/],
  [/^(?:OPENAI|CODEX)_API_KEY$/, /\.openai(?:\.azure)?\.com$/],
  [/^GEMINI_API_KEY$/, /\.googleapis\.com$/],
  [/^AWS_(?:SECRET_ACCESS_KEY|SESSION_TOKEN)$/, /\.(?:amazonaws\.com|aws)$/],
  [/^NPM_TOKEN$/, /\.npmjs\.(?:org|com)$/],
]

/** Whether this variable is a well-known credential that has no business at this host. */
export function isForeignTo(variable: string, host: string): boolean {
  return isOtherMachine(host) && HOMES.some(([name, home]) => name.test(variable) && !home.test(host))
}
