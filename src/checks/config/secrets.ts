const SECRET_WORD =
  /(?:^|[^a-z])(?:key|pat|pass|pwd|auth|authorization|bearer|cookie|dsn|jwt|sig|signature)$|token(?!s|iz)|secret|passw|passphrase|credential|apikey|(?:access|private|api)[_-]key/i
const VARIABLE =
  /\$\{\{ *\w+\.(\w+)|\$\{(?:(?:env|localEnv|input):|process\.env\.)?([\w-]+)|\$(\w+)|\{env:(\w+)|%([a-z_]\w{2,})%/gi

const MAX_SHOWN = 200
const HIDDEN = '***'
const WORD = String.raw`(?:"[^"]*"?|'[^']*'?|[^\s"']+)`
const IS_VARIABLE = /^["']?\$\{?\w+\}?["']?$/

const NAMED_VALUE = new RegExp(String.raw`(?<![\w-])([\w-]+)(\\?["']?(?:=|: *)(?!//))(?=(${WORD}))`, 'g')
const FLAG_VALUE = new RegExp(String.raw`(?<![\w-])(-[\w-]+)( +)(?!-)(?=(${WORD}))`, 'g')
const CREDENTIAL_FLAG = /^(?:-[uk]|--user)$/
const ALWAYS_HIDDEN = [
  /(?<=\b(?:bearer|basic|authorization: ?token) )[^\s"'$][^\s"']*/gi,
  /(?<=:\/\/)[^\s/"']+(?=@)/g,
  /(?<=[?&][\w.-]{1,40}=)[^\s"'&$][^\s"'&]*/g,
  /(?<=\b(?:mysql|mariadb|sshpass|redis-cli|login)\b.{0,100} -[pa] ?)[^\s$]\S*/g,
  /\b(?:sk|pk|rk|gh[opsur]|github_pat|glpat|xox[a-z]|npm|hf|pypi)[_-][\w-]{12,}|\b(?:AKIA|ASIA|AIza|eyJ)[\w.-]{12,}/g,
  /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi,
]

export function isSecretName(name: string): boolean {
  return SECRET_WORD.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, '_'))
}

/** The variables that a value draws on, in any agent's syntax. */
export function variablesIn(text: string): string[] {
  return [...new Set(Array.from(text.matchAll(VARIABLE), (match) => match.slice(1).find(Boolean)!))]
}

/** Text from a config, fit to be shown: on one line, cut short, and less anything that may be a credential. */
export function masked(text: string): string {
  let shown = text
    .trim()
    .slice(0, MAX_SHOWN * 3)
    .replace(/\s+/g, ' ')
  for (const pattern of ALWAYS_HIDDEN) shown = shown.replace(pattern, HIDDEN)
  shown = hideValues(
    shown,
    NAMED_VALUE,
    (name, mark) => isSecretName(name) || (mark === '=' && /^[A-Z_]{2}[A-Z\d_]*$/.test(name)),
  )
  shown = hideValues(shown, FLAG_VALUE, (name) => isSecretName(name) || CREDENTIAL_FLAG.test(name))
  shown = shown.replace(/[a-z\d+]{16,}/gi, (run) => (/\d/.test(run) && /[a-z]/i.test(run) ? HIDDEN : run))
  return shown.length > MAX_SHOWN ? `${shown.slice(0, MAX_SHOWN)}…` : shown
}

export function code(text: string): string {
  return `\`${masked(text)}\``
}

/** `pattern` captures a name and a separator, and last, by looking ahead, the value. */
function hideValues(text: string, pattern: RegExp, isHidden: (name: string, mark: string) => boolean): string {
  let shown = ''
  let copied = 0
  for (const match of text.matchAll(pattern)) {
    const [start, value] = [match.index + match[0].length, match.at(-1)!]
    if (start < copied || IS_VARIABLE.test(value) || value.startsWith('*') || !isHidden(match[1]!, match[2]!)) continue
    shown += text.slice(copied, start) + HIDDEN
    copied = start + value.length
  }
  return shown + text.slice(copied)
}
