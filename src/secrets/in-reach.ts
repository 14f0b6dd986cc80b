import { readdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { toText } from '../core/text.ts'
import { attempt } from '../disk/folder-tree.ts'
import { gitFolder, homeFolder } from '../disk/locations.ts'
import { readDiskFile } from '../drift/hashed-file.ts'
import { secretVariables } from './names.ts'

const ANYTHING = /\S/
const NPM_TOKEN = /^[^#;\n]{0,200}(?:_auth|_password|npmAuth)\w{0,8}[ \t]*[=:][ \t]*["']?[^\s"'$]/m
const GIT_TOKEN = /extraheader[ \t]*=|git-credentials-|https?:\/\/[^\s/@]+@/i

/** Each store, and what shows that it holds a credential rather than settings alone. */
const IN_HOME: Record<string, RegExp> = {
  '.aws/credentials': ANYTHING,
  '.azure/msal_token_cache.json': ANYTHING,
  '.cargo/credentials.toml': ANYTHING,
  '.claude/.credentials.json': ANYTHING,
  '.codex/auth.json': ANYTHING,
  '.config/gcloud/application_default_credentials.json': ANYTHING,
  '.config/gcloud/credentials.db': ANYTHING,
  '.config/gh/hosts.yml': ANYTHING,
  '.docker/config.json': /"auths?"\s*:\s*(?:"|\{\s*")/,
  '.gem/credentials': ANYTHING,
  '.gemini/.env': ANYTHING,
  '.gemini/oauth_creds.json': ANYTHING,
  '.git-credentials': ANYTHING,
  '.gitconfig': GIT_TOKEN,
  '.kube/config': ANYTHING,
  '.m2/settings.xml': /<password>/,
  '.netrc': ANYTHING,
  '.npmrc': NPM_TOKEN,
  '.pypirc': /password/,
  '.terraform.d/credentials.tfrc.json': ANYTHING,
  '.vault-token': ANYTHING,
  '.yarnrc.yml': NPM_TOKEN,
}
const MOVED_STORES = { CODEX_HOME: 'auth.json', CLAUDE_CONFIG_DIR: '.credentials.json' }
const STORE_VARIABLES = ['AWS_SHARED_CREDENTIALS_FILE', 'KUBECONFIG']

/** The names, never the values, of the credentials that a process in `root` with this environment could read. */
export function credentialsInReach(root: string, env: NodeJS.ProcessEnv): string[] {
  const home = homeFolder(env)
  const sshKeys = namesIn(join(home, '.ssh')).map((name) => [`.ssh/${name}`, /PRIVATE KEY/] as const)
  const dotenvs = namesIn(root).filter((name) => /^\.env(?!.*\.(?:example|sample|template)$)(?:\.|$)/.test(name))
  const names = [
    // The runner hands an action its inputs as variables.
    ...secretVariables(env).map((name) => (name === 'INPUT_GITHUB-TOKEN' ? 'GITHUB_TOKEN' : name)),
    ...[...Object.entries(IN_HOME), ...sshKeys].flatMap(([path, sign]) =>
      holds(join(home, path), sign) ? `~/${path}` : [],
    ),
    ...Object.entries(MOVED_STORES).flatMap(([variable, name]) =>
      env[variable] && holds(join(env[variable], name), ANYTHING) ? `$${variable}/${name}` : [],
    ),
    ...STORE_VARIABLES.flatMap((variable) => (env[variable] && holds(env[variable], ANYTHING) ? `$${variable}` : [])),
    ...dotenvs.filter((name) => holds(join(root, name), /=/)),
    ...['.npmrc', '.yarnrc.yml'].filter((name) => holds(join(root, name), NPM_TOKEN)),
    ...(persistsGitToken(root) ? ['.git/config'] : []),
  ]
  return [...new Set(names)]
}

/** actions/checkout leaves its token behind unless `persist-credentials` is false. */
function persistsGitToken(root: string): boolean {
  const own = gitFolder(root)
  return own !== undefined && holds(resolve(own, textOf(join(own, 'commondir')).trim(), 'config'), GIT_TOKEN)
}

function holds(file: string, sign: RegExp): boolean {
  return sign.test(textOf(file))
}

function textOf(file: string): string {
  const found = readDiskFile(file, { follow: true })
  return found && 'digest' in found && found.bytes ? toText(found.bytes) : ''
}

function namesIn(folder: string): string[] {
  const names = attempt(() => readdirSync(folder))
  return 'unreadable' in names ? [] : names
}
