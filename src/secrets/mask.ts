const SECRET_WORD =
  /(?:^|[^a-z])(?:key|pat|pass|auth|authorization|bearer|cookie|dsn|jwt|sig|signature)$|_pwd$|token(?!s|iz)|secret|passw|passphrase|credential|apikey|(?:access|private|api)[_-]key/i
const VARIABLE =
  /\$\{\{ *\w+\.(\w+)|\$\{(?:(?:env|localEnv|input):|process\.env\.)?([\w-]+)|\$(\w+)|\{env:(\w+)|%([a-z_]\w{2,})%/gi

const MAX_SHOWN = 200
const HIDDEN = '***'

/** A name and its separator: `NAME=`, `name: `, `"name" = ` or `--flag `. */
const NAME = /(?<![\w-])([\w-]+)(\\?["']?[ \t]{0,8}(?:=|:(?!\/\/))[ \t]{0,8}| +(?!-))/g
const VALUE = /"[^"]*"?|'[^']*'?|[^\s"']+/y
const IS_VARIABLE = /^["']?\$\{?\w+\}?["']?$/
const ALWAYS_HIDDEN = [
  /(?<=\b(?:bearer|basic|authorization: ?token) )[^\s"'$][^\s"']*/gi,
  /(?<=(?:-H|--header) ["']?[\w-]{1,40}: ?)(?!bearer |application\/)[^\s"'$][^\s"']*/gi,
  /(?<=:\/\/)[^\s/"']+(?=@)/g,
  /(?<= (?:-u|--user)[ =]["']?[^\s:]{1,60}:)[^\s"'$][^\s"']*/g,
  /(?<=[?&][\w.-]{1,40}=)[^\s"'&$][^\s"'&]*/g,
  /(?<=\b(?:mysql|mariadb|sshpass|redis-cli|login)\b.{0,100} -[pa] ?)[^\s$]\S*/g,
  /\b(?:sk|pk|rk|gh[opsur]|github_pat|glpat|xox[a-z]|npm|hf|pypi)[_-][\w-]{12,}|\b(?:AKIA|ASIA|AIza|eyJ)[\w.-]{12,}/g,
  /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi,
]
const LONG_RUN = /[a-z\d+]{16,}/gi
/** Words and camelCase names have neither a digit nor a row of capitals. */
const LOOKS_RANDOM = /\d|[A-Z]{3}/

export function isSecretName(name: string): boolean {
  return SECRET_WORD.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, '_'))
}

/** The variables that a value draws on, in any agent's syntax. */
export function variablesIn(text: string): string[] {
  return [...new Set(Array.from(text.matchAll(VARIABLE), (match) => match.slice(1).find(Boolean)!))]
}

/** The text less anything that may be a credential. */
export function hideSecrets(text: string): string {
  const shown = ALWAYS_HIDDEN.reduce((rest, pattern) => rest.replace(pattern, HIDDEN), text)
  return hideNamedValues(shown).replace(LONG_RUN, (run) => (LOOKS_RANDOM.test(run) ? HIDDEN : run))
}

/** Text from a config, fit for a message: on one line, cut short and with no secret. */
export function excerpt(text: string): string {
  const start = text.slice(0, MAX_SHOWN * 5)
  const shown = hideSecrets(start.trim().replace(/\s+/g, ' '))
  return shown.length > MAX_SHOWN || start !== text ? `${shown.slice(0, MAX_SHOWN)}…` : shown
}

export function quoted(text: string): string {
  return `\`${excerpt(text)}\``
}

function hideNamedValues(text: string): string {
  let shown = ''
  let copied = 0
  for (const { 0: whole, 1: name = '', 2: mark = '', index } of text.matchAll(NAME)) {
    const isAssigned = mark.trim() !== ''
    const isEnvironment = mark === '=' && /^[A-Z_][A-Z\d_]+$/.test(name)
    if (index < copied || !(isEnvironment || ((isAssigned || name.startsWith('-')) && isSecretName(name)))) continue
    const start = (VALUE.lastIndex = index + whole.length)
    const value = VALUE.exec(text)?.[0] ?? ''
    shown += text.slice(copied, start) + (value === '' || value === '*' || IS_VARIABLE.test(value) ? value : HIDDEN)
    copied = start + value.length
  }
  return shown + text.slice(copied)
}
