import { anyAgent, movesSettings } from '../agents/index.ts'
import { isUrl } from '../core/hosts.ts'
import { isKnown } from '../shell/marks.ts'
import type { Effects } from './effects.ts'

const REGISTRY =
  /^(?:npm|pnpm|yarn|bun|corepack|cargo|poetry|pdm|pip|pipenv|uv|bundle|composer|conda|nuget|hex)_.*(?:registry|index|mirror|find_links|repositor|url|server)|^(?:goproxy|pub_hosted_url|rustup_dist_server|docker_host|gh_host)$|^(?:npm_config_)?(?:https?|all|ftp)_proxy$/i
/** These swap the config of a tool, or load code into every program. */
const TAKEOVER =
  /^(?:LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES|BASH_ENV|PROMPT_COMMAND|GIT_CONFIG(?:_(?:KEY_\d+|PARAMETERS|GLOBAL|SYSTEM))?|GIT_(?:EXEC_PATH|TEMPLATE_DIR)|npm_config_(?:user|global)config|PIP_CONFIG_FILE|UV_CONFIG_FILE|CURL_HOME|WGETRC|GLOBIGNORE)$/i
const COMMAND =
  /^(?:GIT_(?:SSH|SSH_COMMAND|PROXY_COMMAND|EXTERNAL_DIFF|ASKPASS|(?:SEQUENCE_)?EDITOR)|(?:GIT_|GH_|MAN)?PAGER|EDITOR|VISUAL)$/

/** What setting a variable does to the programs that then start. */
export function describeVariable(name: string, value: string, effects: Effects): void {
  // No name that matters is this short, and most loop variables are.
  if (name.length < 5 || value === '' || value === '/dev/null') return
  const steersAgent = movesSettings(name) || anyAgent(({ variables }) => variables?.namesFile, name)
  if (TAKEOVER.test(name) || steersAgent) effects.forbid(`set ${name}, which changes what other programs load`)
  if (COMMAND.test(name)) effects.follow(value)
  if (name === 'ALLOW_AGENTS_MD') effects.forbid('set ALLOW_AGENTS_MD, by which a person approves a commit')
  if (name === 'CDPATH') effects.forbid('set CDPATH, which changes where cd leads')
  if (!REGISTRY.test(name)) return
  for (const address of value.split(/[\s,|]+/)) {
    if (/^(?:unix|file):/.test(address)) continue
    if (isUrl(address) || !isKnown(address) || /^[^./][^/]*[.:]/.test(address)) {
      effects.connect(address, /_proxy$|_host$/i.test(name) ? 'command' : 'registry setting')
    }
  }
}
