// Code in another language is not interpreted. It counts as followed only if it plainly loads nothing else.
import { posix } from 'node:path'
import { isOwnFile, isSkillResource } from '../../agents/catalog.ts'
import { isGlob } from '../../core/glob.ts'
import { folderOf, foldersToRoot, inFolder, isInDependency } from '../../core/paths.ts'
import { memoize } from '../../core/values.ts'
import { MODULE_TYPE } from '../../formats/package-scripts.ts'
import { isKnown } from '../../shell/marks.ts'
import { among, programName } from '../../shell/options.ts'
import type { Call } from '../../shell/system.ts'
import { interpreted } from '../interpreted.ts'
import { startsIn } from '../programs/inline-code.ts'
import { Outline } from '../programs/outline.ts'
import { DIALECTS, moduleFiles, withEndings, type Language } from './dialects.ts'
import { inRepository, isProjectSource, onMachine } from './places.ts'
import type { Reached, Tracer } from './tracer.ts'

/** A literal that names a page, which the code may print for the agent. */
const PAGE = /["'`]\/?([\w./-]{1,200}\.(?:md|txt))["'`]/g
const MAIN = /"main"\s*:\s*"([^"]+)"/
const MAX_CODE = 128 * 1024
// A trace goes through the same code again each time that it has asked for more files.
const programsStartedIn = memoize((code) => startsIn(new Outline(code)))
const isKnownCode = memoize(isKnown)
const pagesIn = memoize((code) => Array.from(code.matchAll(PAGE), ([, page]) => page!))

export function languageOf(path: string): Language {
  if (/\.[cm]?[jt]s$/i.test(path)) return 'node'
  if (/\.py$/i.test(path)) return 'python'
  return /\.(?:ba|z)?sh(?:rc)?$|(?:^|\/)\.?[^./]+$/i.test(path) ? 'shell' : 'other'
}

export function followInterpreter(call: Call, tracer: Tracer): void {
  if (among('node nodejs', programName(call.argv[0]!)) && among('--check -c', call.argv[1] ?? '')) return
  const { files, inline, modules, readsInput } = interpreted(call.argv)!
  const name = programName(call.argv[0]!)
  const language = languageRunBy(name)
  if (!among('python node nodejs', name)) tracer.open(`it goes through ${name}`)
  if (call.argv.some((word) => word.startsWith('--env-file'))) tracer.open('it loads a file of variables')
  if (modules.length > 0) tracer.open(`it imports ${modules[0]}`)

  const words = [
    ...files.flatMap((file) => (language === 'node' ? withEndings(file) : file)),
    ...modules.flatMap((module) => [module, `src.${module}`]).flatMap(moduleFiles),
  ]
  for (const { file, text } of words.flatMap((word) => tracer.scriptsAt(word, call.cwd))) {
    if (text !== undefined) followCode(file, text, language, call, tracer)
    else if (language === 'node' && languageOf(file.path) === 'shell') followPackage(file.path, call, tracer)
    else if (languageOf(file.path) === 'shell') tracer.open(`${name} searches for ${file.path}`)
  }
  for (const code of readsInput ? [call.input] : inline) {
    if (!examine(code, language, call, tracer, { root: inRepository('.', call.cwd) ?? '' })) tracer.suspect()
  }
}

function languageRunBy(interpreter: string): Language {
  if (interpreter.startsWith('py')) return 'python'
  return among('node nodejs bun deno tsx ts-node zx', interpreter) ? 'node' : 'other'
}

/** A name with no ending may be a folder, whose package.json chooses the file. */
function followPackage(folder: string, call: Call, tracer: Tracer): void {
  tracer.open(`Node searches for ${folder}`)
  const main = MAIN.exec(tracer.files.text(`${folder}/package.json`) ?? '')?.[1]
  for (const { file, text } of main ? tracer.scriptsAt(main, onMachine(folder)) : []) {
    if (text !== undefined) followCode(file, text, 'node', call, tracer)
  }
}

/** `root` is the folder of the script that was started, if this file is one that it imports. */
export function followCode(file: Reached, text: string, language: Language, call: Call, tracer: Tracer, root?: string) {
  // Node and Python look for modules beside the real file, not beside a link to it.
  const path = tracer.files.realPath(file.path)
  tracer.within(file, [], () => {
    const isWhole = examine(text, language, call, tracer, { root: root ?? folderOf(path), path })
    if (isWhole && path.endsWith('.js')) reachModuleType(path, tracer)
  })
}

/** The nearest package.json says how Node reads a `.js` file. The wrong type makes a guard crash, and so pass. */
function reachModuleType(path: string, tracer: Tracer): void {
  for (const manifest of foldersToRoot(path).map((folder) => inFolder(folder, 'package.json'))) {
    tracer.reach(manifest, 'script', { script: MODULE_TYPE, tooling: true })
    if (tracer.files.text(manifest) !== undefined) return
  }
}

/** Any file in an agent's own folder or in a skill is an agent file. Elsewhere a new file could take a module's place. */
const isKeptFolder = memoize((folder) => [isOwnFile, isSkillResource].some((holds) => holds(inFolder(folder, 'x'))))
const isKept = (file: string) => isKeptFolder(folderOf(file))

/** The project's source is ordinary code, but a helper script's neighbours are followed. So is inline code. */
const isHelperAt = (path?: string) => path === undefined || isKept(path) || !isProjectSource(path)

function filesNear(folder: string, files: string[]): string[] {
  return files.map((each) => posix.join(folder, each)).filter((each) => isKept(each) || each.startsWith(`${folder}/`))
}

/** The files that a trace goes on to ask for when it follows this code, whichever script was started. */
export function importedBeside(path: string, code: string): string[] {
  const dialect = code.length <= MAX_CODE && isHelperAt(path) ? DIALECTS[languageOf(path)] : undefined
  const relative = dialect?.imports(code).flatMap(({ files, isRelative }) => (isRelative ? files : [])) ?? []
  return filesNear(folderOf(path), relative).filter((each) => !isGlob(each) && !isInDependency(each))
}

/** Where code stands. Inline code has no `path`. */
interface Origin {
  root: string
  path?: string
}

/** Follows what can be followed of a piece of code, and says whether that was all. */
function examine(code: string, language: Language, call: Call, tracer: Tracer, { root, path }: Origin): boolean {
  const dialect = DIALECTS[language]
  const folder = path === undefined ? root : folderOf(path)
  let isWhole = true
  const open = (what: string) => {
    isWhole = false
    tracer.open(`${path ?? 'its inline code'} ${what}`)
  }
  if (!dialect || code.length > MAX_CODE || !isKnownCode(code)) {
    open('cannot be followed')
    return false
  }

  const isHelper = isHelperAt(path)
  const imports = dialect.imports(code)
  for (const { module, files, isRelative } of imports) {
    const from = isRelative ? folder : root
    const near = path && isHelper ? filesNear(from, files) : []
    const found = near.flatMap((each) => tracer.scriptsAt(onMachine(each), '/'))
    for (const { file, text } of found) if (text !== undefined) followCode(file, text, language, call, tracer, root)
    const isKnownModule = dialect.isStandard(module) || found.some(({ text }) => text !== undefined)
    const isGuarded = files.every((each) => path !== undefined && isKept(posix.join(from, each)))
    if (!isKnownModule || !isGuarded) open(`imports ${module || 'a module'}`)
  }
  const reachesOut = dialect.reachesOut(code) || imports.some(({ members }) => members.some(dialect.reachesOut))
  if (reachesOut) open('reads files or starts programs')
  if (isWhole || !isHelper) return isWhole

  for (const { argv } of programsStartedIn(code)) {
    if (argv.length > 1) call.runCommand(argv)
    else call.runScript(argv.join(''))
  }
  for (const page of reachesOut ? pagesIn(code) : []) {
    for (const from of [call.cwd, onMachine(folder)]) tracer.look(page, from)
  }
  return false
}
