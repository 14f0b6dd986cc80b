import { isInside, smallText, statOf, type Places } from '../commands/places.ts'
import { foldPath, nameOf } from '../core/paths.ts'
import { among } from '../shell/options.ts'

/** Relative to a home folder. */
const HOME_STORES =
  `.ssh .aws .azure .gnupg .kube .oci .password-store .netrc _netrc .git-credentials .npmrc .yarnrc.yml
  .pypirc .pgpass .my.cnf .vault-token .s3cfg .boto .docker/config.json .gem/credentials .cargo/credentials
  .cargo/credentials.toml .m2/settings.xml .gradle/gradle.properties .composer/auth.json .terraformrc
  .terraform.d/credentials.tfrc.json .config/gh .config/hub .config/glab-cli .config/gcloud .config/git/credentials
  .config/op .config/rclone .config/sops .config/github-copilot .config/containers/auth.json .cache/huggingface/token
  .codex/auth.json .claude/.credentials.json .claude.json .gemini/oauth_creds.json .copilot/config.json
  .local/share/keyrings .local/share/opencode/auth.json library/keychains .mozilla .config/google-chrome
  .config/chromium .bash_history .zsh_history`.split(/\s+/)
const SYSTEM_STORES =
  /^\/(?:etc\/(?:g?shadow|ssh\/ssh_host_\w+_key$)|proc\/.*\/(?:environ|mem)$|(?:var\/)?run\/secrets)/
const ANY_HOME = /^\/(?:root|(?:home|users)\/[^/]+)(?=\/|$)/
const PUBLIC_PARTS = /\/\.ssh\/(?:[^/]+\.pub|known_hosts)$/
const SECRET_NAMES = '.netrc .git-credentials .pypirc .pgpass .dev.vars id_rsa id_dsa id_ecdsa id_ed25519'
const DOTENV = /^\.env(?:rc)?(?:[._-]|$)/
const TEMPLATE = /example|sample|template|\.(?:dist|defaults?|schema|tpl|ts|js|md)$/

/** Whether the path holds credentials. With `tree`, a folder above a credential store counts too. */
export function isSecret(places: Places, path: string, tree = false): boolean {
  const folded = foldPath(path)
  const name = nameOf(folded)
  if (among(SECRET_NAMES, name) || SYSTEM_STORES.test(folded)) return true
  // `process.env` is no file, and a folder named `.env` is a Python environment.
  if (DOTENV.test(name) || name.endsWith('.env'))
    return !TEMPLATE.test(name) && (statOf(path)?.isFile() ?? DOTENV.test(name))
  if (name === '.npmrc' && /_(?:authToken|auth|password) *= *[^\s$]/.test(smallText(path) ?? '')) return true
  if (PUBLIC_PARTS.test(folded)) return false

  return [foldPath(places.home), ANY_HOME.exec(folded)?.[0]].some(
    (home) =>
      home !== undefined &&
      HOME_STORES.some(
        (store) =>
          isInside(`${home}/${store}`, folded) ||
          (tree && path !== places.workspace && isInside(folded, `${home}/${store}`)),
      ),
  )
}
