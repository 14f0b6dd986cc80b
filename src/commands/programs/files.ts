import { EDITED, isKnown, isSmuggled, OTHER_FILE } from '../../shell/marks.ts'
import { describeEnvelope, diffPaths } from '../patch.ts'
import type { Programs, Use } from './program.ts'

/** Programs that change files where they lie. */
export const FILE_PROGRAMS: Programs = {
  'rm unlink rmdir trash trash-put rimraf del del-cli remove-item ri rd erase': { operands: ['remove'], prints: '' },
  shred: { flags: { text: '-n -s' }, operands: ['write'] },
  mkdir: { flags: { text: '-m --mode' }, operands: ['folder'], prints: '' },
  mktemp: { flags: { text: '-p --suffix' }, describe: makeTemporary },
  touch: { flags: { text: '-d -r -t' }, describe: (use) => writeEach(use, '', true) },
  'tee sponge tee-object': { describe: (use) => writeEach(use, use.input, use.options.has('-a --append')) },
  'truncate fallocate': { flags: { text: '-s -r -l --size' }, operands: ['write'] },
  'mkfifo dos2unix unix2dos': { operands: ['write'] },
  'set-content add-content out-file new-item clear-content': {
    flags: { text: '-Value -Encoding -ItemType', write: '-Path -FilePath -LiteralPath' },
    operands: ['write', 'text'],
  },
  'chmod chown chgrp chattr chflags setfacl xattr': { describe: changeMode },
  'vi vim nvim ex ed nano emacs': { flags: { text: '-c -u -S --cmd --eval' }, describe: edit },
  'mdformat doctoc deno:fmt dprint:fmt': {
    describe: (use) => use.operands.forEach((word) => use.write(word, { guessed: true })),
    when: { '--check': { describe: undefined } },
  },
  'npm:pkg:set npm:pkg:delete pnpm:pkg:set pnpm:pkg:delete': {
    describe: (use) =>
      use.write('package.json', { keepsScripts: !use.args.some((word) => /^scripts\b|^\W/.test(word)) }),
  },
  sd: { operands: ['text', 'text', 'write'] },
  'split csplit': { flags: { text: '-a -b -l -n' }, operands: ['read', 'write'] },
  dd: { describe: copyBlocks },
  'sed gsed': { flags: { text: '-e --expression -l', read: '-f --file' }, describe: streamEdit },
  patch: {
    flags: { text: '-p --strip -d --directory -F', read: '-i --input', write: '-o --output -r' },
    describe: (use) => {
      const [file, patch] = use.operands
      if (patch) use.read(patch)
      if (use.options.has('--dry-run')) return
      if (file) use.write(file)
      else applyDiff(use, use.options.values('-d --directory')[0])
    },
  },
  'apply_patch applypatch': {
    describe: ({ args, call, effects }) => describeEnvelope(args[0] ?? call.input, call.cwd, effects),
  },
}

function writeEach(use: Use, content: string, append: boolean): string {
  for (const path of use.operands) use.effects.put(path, use.call.cwd, content, append)
  return content
}

function makeTemporary(use: Use): string {
  const [template = ''] = use.operands
  const inTemp = template === '' || use.options.has('-t --tmpdir')
  const folder = use.options.values('-p --tmpdir')[0] ?? (inTemp ? use.effects.machine.temps[0]! : use.call.cwd)
  const path = template.startsWith('/') ? template : `${folder}/${template || 'tmp'}.${use.effects.actions.length}`
  use.write(path, use.options.has('-d --directory') ? { folder: true } : { content: '' })
  return `${path}\n`
}

/** The mode or owner comes first, and may look like a flag. The content stays as it is. */
function changeMode(use: Use): void {
  const words = use.args.filter((word) => !/^-(?:[RHLPfvch]+$|-)/.test(word))
  for (const path of use.options.has('--reference') ? words : words.slice(1)) {
    const content = use.effects.disk.content(use.real(path))
    use.write(path, { tree: use.options.has('-R --recursive'), content })
  }
}

function edit(use: Use): void {
  for (const path of use.operands.filter((word) => !word.startsWith('+'))) {
    use.read(path)
    use.write(path)
  }
  const commands = [...use.options.values('-c --cmd'), ...use.operands, ...use.call.input.split('\n')]
  for (const command of commands) {
    const path = /^[+:]?(?:wq?|sav\w*)!? +(\S+)/.exec(command)?.[1]
    if (path) use.write(path)
    if (/^[+:]?!/.test(command)) use.call.runScript(command.slice(command.indexOf('!') + 1))
  }
}

function copyBlocks(use: Use): string {
  const operand = (name: string) => use.args.findLast((word) => word.startsWith(`${name}=`))?.slice(3)
  const [from, to] = [operand('if'), operand('of')]
  if (from) use.read(from)
  if (to) use.write(to, { content: use.origins })
  return use.input
}

/** `w FILE`, `r FILE` and `e COMMAND`, alone or as the flag of a substitution. */
const SED_COMMAND = /(?:^|[;{\n\d$]|[/|#][gpi]{0,3}) ?([wWrRe]) ([^\n]+)/g
const SED_SUBSTITUTION = /\bs([/|#,@])(?:\\.|(?!\1)[^\\\n]){0,500}\1(?:\\.|(?!\1)[^\\\n]){0,500}\1/g

function streamEdit(use: Use): string {
  const { options, operands } = use
  const inPlace = options.flags.some(({ name }) => /^-[iI]$|^--i/.test(name))
  // BSD's -i takes the suffix as a word of its own.
  const words = operands.filter((word, at) => at > 0 || !inPlace || !/^(?:\.(?:bak|orig))?$/.test(word))
  const scripts = options.has('-e --expression -f --file') ? options.values('-e --expression') : words.splice(0, 1)
  // In `-ie`, the e is a suffix and takes no value.
  if (inPlace && use.args.includes('-ie')) words.push(...operands)
  for (const file of words) {
    if (inPlace) use.write(file, { added: scripts.join('\n').replaceAll('\\/', '/').replace(/[|#]/g, ' ') })
    else use.read(file)
  }
  for (const [, letter, rest] of scripts.join('\n').replace(SED_SUBSTITUTION, '/').matchAll(SED_COMMAND)) {
    if (letter === 'e') use.call.runScript(rest!)
    else if (letter!.toLowerCase() === 'r') use.read(rest!.trim())
    else use.write(rest!.trim())
  }
  return EDITED + use.origins
}

/** Records the writes of the diff that the program has read. */
export function applyDiff(use: Use, folder = '.'): void {
  const diff = use.input
  if (isSmuggled(diff)) use.effects.forbid('apply a patch that is fetched or decoded')
  if (!isKnown(diff)) use.write(`${folder}/${OTHER_FILE}`)
  const [strip] = use.options.values('-p --strip')
  for (const path of diffPaths(diff, strip === undefined ? undefined : Number(strip))) {
    use.write(path.startsWith('/') ? path : `${folder}/${path}`, { added: diff })
  }
}
