import { among } from '../../shell/options.ts'
import { URL_START } from '../hosts.ts'
import { isInside } from '../paths/places.ts'
import { isSecret } from '../paths/secrets.ts'
import type { Program, Use } from './program.ts'

const OUTPUT_FLAG = /^(?:-o|--?(?:out|output|dest|log|report)(?:-?(?:file|dir|path))?)$/i
const LOOKS_LIKE_PATH = /^[^=./]*[./][^=]*$/
const REWRITE_FLAGS = '-w --write --fix --in-place --inplace'
/** The program loads the file for its own use, or leaves it out. */
const PASSES_OVER = /^-(?:[ef]$|.*(?:env-?file|exclude|ignore|config|key|identity))/i
/** After one of these words, one of those programs is taken to be run. */
const HANDS_OVER = '-- exec yarn pnpm'
const COMMON_PROGRAMS = 'mv cp tee sed sh bash curl wget rimraf shx'

export const UNKNOWN_PROGRAM: Program = { describe: describeByConvention }

/** Goes by the conventions that most programs keep. */
export function describeByConvention(use: Use): string | void {
  const rewrites = use.args.some((word) => among(REWRITE_FLAGS, word))
  for (const [at, word] of use.args.entries()) {
    const before = use.args[at - 1] ?? use.name
    const runs = among(HANDS_OVER, before) && (among(COMMON_PROGRAMS, word) || (word === 'rm' && at > 0))
    if (runs) return use.call.runAs(use.args.slice(at))

    const [, flag = before, value = word] = /^(-[\w.-]+)=(.*)$/s.exec(word) ?? []
    if (URL_START.test(value)) use.effects.connect(value)
    else if (/^-|\s/.test(value) || PASSES_OVER.test(flag)) continue
    else if (OUTPUT_FLAG.test(flag) || (rewrites && isSourceFile(use, value)))
      use.write(value, { guessed: !LOOKS_LIKE_PATH.test(value) })
    else readIfSecret(use, value.replace(/^@/, ''))
  }
}

function isSourceFile(use: Use, path: string): boolean {
  return /\.(?!env)\w+$/.test(path) && isInside(use.effects.places.workspace, use.real(path))
}

/** Also reads a file that the command itself wrote, so that its origin is followed. */
export function readIfSecret(use: Use, path: string): void {
  const { places, disk } = use.effects
  const { named, real } = disk.locate(path, use.call.cwd)
  if (disk.files.has(real) || [named, real].some((each) => isSecret(places, each))) use.read(path)
}
