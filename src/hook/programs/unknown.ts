import { isKnown } from '../../shell/marks.ts'
import { URL_START } from '../hosts.ts'
import { isSecret } from '../paths/secrets.ts'
import type { Program, Use } from './program.ts'

const OUTPUT_FLAG = /^(?:-o|--?(?:out|output|dest|log|report)(?:-?(?:file|dir|path))?)$/i
const REWRITE_FLAG = /^(?:-[iw]|--(?:write|fix|in-?place))$/
/** The program loads the file for its own use, or leaves it out. */
const PASSES_OVER = /env-?file|exclude|ignore|kubeconfig|key|identity|^-[ef]$/i

/** Goes by the conventions that most programs keep. */
export function describeByConvention(use: Use): void {
  const rewrites = use.args.some((word) => REWRITE_FLAG.test(word))
  for (const [at, word] of use.args.entries()) {
    const [, flag = use.args[at - 1] ?? '', value = word] = /^(-[\w-]+)=(.*)$/s.exec(word) ?? []
    if (URL_START.test(value)) use.effects.connect(value)
    else if (value.startsWith('-') || /\s/.test(value)) continue
    else if (
      OUTPUT_FLAG.test(flag) ||
      (rewrites && isKnown(value) && !flag.startsWith('--config') && isRewritable(use, value))
    ) {
      use.write(value, { guessed: true })
    } else if (!(flag.startsWith('-') && PASSES_OVER.test(flag))) readIfSecret(use, value.replace(/^@/, ''))
  }
}

function isRewritable(use: Use, path: string): boolean {
  return use.real(path).startsWith(use.effects.places.workspace) && /\.\w+$/.test(path) && !/\.env\b/.test(path)
}

export function readIfSecret(use: Use, path: string): void {
  const { named, real } = use.effects.disk.locate(path, use.call.cwd)
  const { places, disk } = use.effects
  if (disk.files.has(real) || [named, real].some((each) => isSecret(places, each))) use.read(path)
}

export const UNKNOWN_PROGRAM: Program = { describe: describeByConvention }
