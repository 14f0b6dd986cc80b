import { isEnvFile } from '../core/file-kinds.ts'
import { toText } from '../core/text.ts'
import { hideSecrets, isSecretName } from '../secrets/mask.ts'
import { secretVariables } from '../secrets/names.ts'

const MAX_SHOWN_BYTES = 256 * 1024
const MAX_SHOWN_IN_ALL = 8 * 1024 * 1024
const HIDDEN = '***'
const MIN_SECRET_LENGTH = 6
const DOTENV_LINE = /^(?:((?:export )?\w{1,40} ?=)(?!=*$).*|.+)$/gm
const QUOTED = String.raw`"(?:[^"\\\n]|\\.){0,4096}"|'[^'\n]{0,4096}'`
// A setting, or a flag and the next item of its list, which may stand on the next line.
const NAMED_VALUE = new RegExp(String.raw`(?<![\w-])([\w-]+)(["']? *[:=] *|["'],\s*)(?:${QUOTED})`, 'g')
const VARIABLE_OR_HEADER = /^(?:[A-Z][A-Z\d_]+|[Xx]-[\w-]+)$/

/** Returns a function that makes a file fit to keep and to show, unless it is large or binary. Lines keep their place. */
export function shownText(env: NodeJS.ProcessEnv): (bytes: Buffer | undefined, path: string) => string | undefined {
  const values = secretVariables(env)
    .flatMap((name) => env[name]!.split(/\r?\n/))
    .filter((value) => value.length >= MIN_SECRET_LENGTH)
  let left = MAX_SHOWN_IN_ALL
  return (bytes, path) => {
    if (!bytes || bytes.length > Math.min(left, MAX_SHOWN_BYTES) || bytes.includes(0)) return undefined
    left -= bytes.length
    if (isEnvFile(path)) return toText(bytes).replace(DOTENV_LINE, `$1${HIDDEN}`)
    return values
      .reduce((rest, value) => rest.replaceAll(value, HIDDEN), toText(bytes))
      .replace(NAMED_VALUE, hideNamedValue)
      .replace(/[^\n]+/g, hideSecrets)
  }
}

function hideNamedValue(pair: string, name: string, mark: string): string {
  const secret = mark.includes(',')
    ? name.startsWith('-') && isSecretName(name)
    : isSecretName(name) || VARIABLE_OR_HEADER.test(name)
  return secret ? `${name}${mark}"${HIDDEN}"` : pair
}
