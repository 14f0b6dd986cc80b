// The baseline's format and hashing. The hook loads this before every tool call, so it imports nothing heavy.
import { createHash } from 'node:crypto'
import { LatchError } from '../../core/errors.ts'

export const BASELINE_PATH = '.github/agent-latch.sha256'
/** Made by hand with `sha256sum`. It is checked and never written. */
export const CODEX_BASELINE_PATH = '.codex/agents-md.sha256'
export const BASELINE_PATHS = [BASELINE_PATH, CODEX_BASELINE_PATH]

export interface Pin {
  digest: string
  /** The digest is of where a symlink points, not of what it points at. */
  link?: boolean
}

export type Baseline = Map<string, Pin>

// sha256sum has no way to pin a symlink, and skips a line that starts with `#`.
const LINK_MARK = '#symlink '
const PLAIN_LINE = /^(?<digest>[\da-f]{64})[ \t][ *]?(?<name>.+)$/is
const TAGGED_LINE = /^SHA256 ?\((?<name>.+)\) ?= (?<digest>[\da-f]{64})$/is
const BOM = '\xEF\xBB\xBF'
const LEADING_BOM = new RegExp(`^${BOM}`)
const ESCAPES: Record<string, string> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r' }
const UNESCAPES: Record<string, string> = { '\\\\': '\\', '\\n': '\n', '\\r': '\r' }

/** Reads what `sha256sum` writes, in its text, binary and `--tag` forms. */
export function parseBaseline(text: string, path: string): Baseline {
  const baseline: Baseline = new Map()
  for (const [index, written] of text.split('\n').entries()) {
    const link = written.startsWith(LINK_MARK)
    const line = written.slice(link ? LINK_MARK.length : 0).trimStart()
    if (line === '' || line.startsWith('#')) continue

    // Spaces around a name are a slip of the editor, except on an escaped line, which is exact.
    const escaped = line.startsWith('\\')
    const body = escaped ? line.slice(1) : line.trimEnd()
    const { digest, name } = (PLAIN_LINE.exec(body) ?? TAGGED_LINE.exec(body))?.groups ?? {}
    if (!digest || !name) {
      throw new LatchError(`${path}, line ${index + 1}: expected a SHA-256 hash, two spaces and a path.`)
    }
    const exact = escaped ? name.replace(/\\[\\nr]/g, (escape) => UNESCAPES[escape]!) : name.trimStart()
    baseline.set(exact.replace(/^\.\//, ''), { digest: digest.toLowerCase(), link })
  }
  return baseline
}

export function formatBaseline(baseline: Baseline): string {
  const lines = [...baseline.keys()].sort().map((path) => {
    const { digest, link } = baseline.get(path)!
    const name = path.replace(/[\\\n\r]/g, (character) => ESCAPES[character]!)
    return `${link ? LINK_MARK : ''}${name === path.trim() ? '' : '\\'}${digest}  ${name}\n`
  })
  return lines.join('')
}

export function sha256(bytes: Uint8Array | string): string {
  return createHash('sha256').update(bytes).digest('hex')
}

/** Whether these bytes are the pinned ones, give or take the line ends and byte order mark that Windows adds. */
export function hasDigest(bytes: Buffer, digest: string): boolean {
  if (sha256(bytes) === digest) return true
  if (bytes.includes(0)) return false
  // Latin-1 maps each byte to one character, so nothing else is lost on the way.
  const unix = bytes.toString('latin1').replace(LEADING_BOM, '').replaceAll('\r\n', '\n')
  const forms = [unix, unix.replaceAll('\n', '\r\n')].flatMap((form) => [form, BOM + form])
  return forms.some((form) => sha256(Buffer.from(form, 'latin1')) === digest)
}

/** Whether a baseline claims to list every file like this one, so that its absence means that it is new. */
export function covers(baselinePath: string, path: string): boolean {
  if (BASELINE_PATHS.includes(path)) return false
  return baselinePath !== CODEX_BASELINE_PATH || /(?:^|\/)agents(?:\.override)?\.md$/i.test(path)
}
