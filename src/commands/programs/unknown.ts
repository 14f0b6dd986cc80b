import { isOwnFile } from '../../agents/catalog.ts'
import { isUrl } from '../../core/hosts.ts'
import { isWithin } from '../../core/paths.ts'
import { shortPath } from '../../disk/locations.ts'
import { holdsCredentials } from '../../secrets/files.ts'
import { among } from '../../shell/options.ts'
import { describeWrappedAgent } from './agent-programs.ts'
import type { Program, Use } from './program.ts'

const OUTPUT_FLAG = /^(?:-o|--?(?:out|output|dest|log|report)(?:-?(?:file|dir|path))?)$/i
const LOOKS_LIKE_PATH = /^[^=./]*[./][^=]*$/
const REWRITE_FLAGS = '-w --write --fix --in-place --inplace'
/** The program loads the file for its own use, or leaves it out. */
const PASSES_OVER = /^-(?:[efk]$|.*(?:env-?file|exclude|ignore|config|key|identity))/i
const LEAVES_ALONE = /^-.*(?:exclude|ignore|config|input|read|prompt|context)/i
/** After one of these words, one of those programs is taken to be run. */
const HANDS_OVER = '-- exec yarn pnpm'
const COMMON_PROGRAMS = 'mv cp tee sed sh bash curl wget rimraf shx'

const DOCUMENT = /^[^\s-]\S*(?:\.(?:mdc?|jsonc?|toml|ya?ml)|rules)$/i
/** A program, sub-command or flag whose name says that it only looks. */
const ONLY_LOOKS =
  /lint|check|spell|valid|verif|test|scan|audit|view|show|list|diff|count|cat$|sum$|^(?:--dry-run|add|vale|npm|pre-commit)$/
/** These run the project's own code, and write an agent file only if that code does. */
const BUILD_TOOLS =
  'pnpm yarn cargo dotnet composer go just task mvn mvnw gradle gradlew cmake bazel swift flutter dart mix rake rspec tox nox tsc prettier biome jest playwright turbo nx ruff mypy black pyright'
const IN_PLACE_FLAGS = '-i -I -U --update --update-all --overwrite'
/** How database shells and debuggers are told to write a file. */
const OUTPUT_COMMAND =
  /(?:^\.(?:output|once|save|backup|log)|^\\[ow]|\binto outfile|\bset logging file) +['"]?([^\s'";]+)/gim

export const UNKNOWN_PROGRAM: Program = {
  describe: (use) => {
    const output = describeByConvention(use)
    if (output === undefined) suspectWrites(use)
    return output
  },
}

/** An agent file may be the output of a program that we do not know, as in `convert IN OUT` and `tool -i FILE`. */
function suspectWrites(use: Use): void {
  const { name, args, operands, effects } = use
  const phrases = [...args, use.call.input].filter((text) => text.includes(' '))
  for (const phrase of phrases) for (const [, path] of phrase.matchAll(OUTPUT_COMMAND)) use.write(path!)

  const documents = operands.filter(
    (word) => DOCUMENT.test(word) && !LEAVES_ALONE.test(args[args.indexOf(word) - 1] ?? ''),
  )
  if (documents.length === 0 || among(BUILD_TOOLS, name)) return
  if ([name, ...args].some((word) => !/[./\s]/.test(word) && ONLY_LOOKS.test(word))) return
  // A longer list comes from a glob, and is what the program works through.
  const followsInput = documents.length <= 2 && (operands.length > 2 || LOOKS_LIKE_PATH.test(operands.at(-2) ?? ''))
  const inPlace = args.some((word) => among(IN_PLACE_FLAGS, word))
  const outputs = documents.filter((word) => inPlace || (followsInput && word === args.at(-1)))
  for (const path of outputs.filter((word) => isOwnFile(shortPath(effects.machine, use.real(word))))) {
    const advice = 'If it only reads the file, give it a copy under another name, or pass the file on standard input.'
    effects.forbid(`hand the agent file ${path} to ${name}, which may write it`, { advice })
  }
}

/** Goes by the conventions that most programs keep. */
export function describeByConvention(use: Use): string | void {
  describeWrappedAgent(use)
  const rewrites = use.args.some((word) => among(REWRITE_FLAGS, word))
  for (const [at, word] of use.args.entries()) {
    const before = use.args[at - 1] ?? use.name
    const runs = among(HANDS_OVER, before) && (among(COMMON_PROGRAMS, word) || (word === 'rm' && at > 0))
    if (runs) return use.call.runAs(use.args.slice(at))

    const [, flag = before, value = word] = /^(-[\w.-]+)=(.*)$/s.exec(word) ?? /^(-o)([^=]*\.\w+)$/.exec(word) ?? []
    const isFlagged = flag.startsWith('-')
    if (isUrl(value)) use.effects.connect(value)
    else if (/^-|\s/.test(value) || (isFlagged && PASSES_OVER.test(flag))) continue
    else if ((isFlagged && OUTPUT_FLAG.test(flag)) || (rewrites && isSourceFile(use, value)))
      use.write(value, { guessed: !LOOKS_LIKE_PATH.test(value), keepsScripts: among('prettier biome', use.name) })
    else readIfSecret(use, value.replace(/^@/, ''))
  }
}

function isSourceFile(use: Use, path: string): boolean {
  return /\.(?!env)\w+$/.test(path) && isWithin(use.effects.machine.workspace, use.real(path))
}

/** Also reads a file that the command itself wrote, so that its origin is followed. */
export function readIfSecret(use: Use, path: string): void {
  const { machine, disk } = use.effects
  const { named, real } = disk.locate(path, use.call.cwd)
  if (disk.files.has(real) || [named, real].some((each) => holdsCredentials(machine, each))) use.read(path)
}
