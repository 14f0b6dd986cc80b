import { isSecretName } from './mask.ts'

const ALSO_SECRET = /_KEY_|WEBHOOK|CONNECTION_?STRING|CREDS|AUTH_(?:SOCK|CONFIG)$/i
const NOT_SECRET = /^(?:PWD|GIT_CONFIG_KEY_\d+)$|PUBLIC_KEY|PUBLISHABLE_KEY/i
const SECRET_VALUE =
  /:\/\/[^\s/:@]{0,256}:[^\s/@]{1,512}@|PRIVATE KEY-----|^(?:gh[opsur]_|github_pat_|glpat-|sk[-_]|xox.-|AKIA|AIza|eyJ)[\w.-]{16}/
const SWITCH = /^(?:true|false|yes|no|on|off|none|\d)?$/i

/** The names of the variables that look secret, by name or by value. */
export function secretVariables(env: NodeJS.ProcessEnv): string[] {
  const isSecret = (name: string, value = '') =>
    SECRET_VALUE.test(value) ||
    ((isSecretName(name) || ALSO_SECRET.test(name)) && !NOT_SECRET.test(name) && !SWITCH.test(value))
  return Object.keys(env)
    .filter((name) => isSecret(name, env[name]))
    .sort()
}
