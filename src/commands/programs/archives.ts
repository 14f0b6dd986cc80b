import { isWithin } from '../../core/paths.ts'
import { DECODED, FETCHED, isSmuggled, OTHER_FILE } from '../../shell/marks.ts'
import { Options } from '../../shell/options.ts'
import { isScratch } from '../planned-disk.ts'
import type { Programs, Use } from './program.ts'

const TAR_VALUED =
  '-f --file -C --directory --exclude -T --files-from --strip-components --transform --xform -I --to-command --use-compress-program'

export const ARCHIVE_PROGRAMS: Programs = {
  'tar gtar bsdtar': { describe: tar },
  unzip: {
    flags: { text: '-d -x -P' },
    describe: (use) => {
      const [archive = '-', ...members] = use.operands
      extract(use, 'zip', archive, use.options.values('-d')[0], members, use.options.has('-j') ? Infinity : 0)
    },
    when: { '-l -t -v -Z -p -c': { describe: undefined, prints: DECODED } },
  },
  zip: { flags: { text: '-x -i -P' }, operands: ['write', 'readTree'] },
  '7z:x 7z:e 7za:x 7za:e': {
    flags: { text: '-o' },
    describe: (use) => extract(use, 'zip', use.operands[0] ?? '-', use.options.values('-o')[0]),
  },
  'zipfile:-e tarfile:-e': {
    describe: (use) => extract(use, use.name === 'zipfile' ? 'zip' : 'tar', use.args[0] ?? '-', use.args[1]),
  },
  '7z:a 7za:a': { operands: ['write', 'readTree'] },
  'cpio pax': { when: { '-i --extract -r': { describe: (use) => extract(use, 'tar', '-') } } },
  'gzip gunzip bzip2 bunzip2 xz unxz zstd unzstd': { flags: { write: '-o' }, describe: compress },
}

function tar(use: Use): string | void {
  const [first = '', ...rest] = use.args
  // In the old style, `tar xfC a b`, each letter's value follows in turn.
  const old = () => [...first].flatMap((letter) => [`-${letter}`, ...('fCT'.includes(letter) ? rest.splice(0, 1) : [])])
  const options = new Options(first.startsWith('-') ? use.args : [...old(), ...rest], TAR_VALUED)
  const [archive = '-'] = options.values('-f --file')
  const [folder = '.'] = options.values('-C --directory')
  const hooks = options.values('--checkpoint-action').map((action) => action.replace(/^exec=/, ''))
  for (const script of [...hooks, ...options.values('-I --to-command --use-compress-program')])
    use.call.runScript(script)

  if (options.has('-x --extract --get')) {
    if (options.has('-O --to-stdout')) return DECODED
    const renamed = options.has('--transform --xform -P --absolute-names')
    const strip = Number(options.values('--strip-components')[0] ?? 0)
    return extract(use, 'tar', renamed ? '-' : archive, folder, options.operands, strip)
  }
  if (!options.has('-c -r -u --create --append --update')) return
  for (const operand of options.operands) {
    const path = operand.startsWith('/') ? operand : `${folder}/${operand}`
    use.read(path, true)
    if (options.has('--remove-files')) use.write(path, { content: null, tree: true })
  }
  use.write(archive, { content: use.origins })
}

function extract(
  use: Use,
  format: 'tar' | 'zip',
  archive: string,
  folder = '.',
  members: string[] = [],
  strip = 0,
): void {
  const { disk, machine, actions } = use.effects
  const into = use.real(folder)
  const file = use.real(archive)
  const written = archive === '-' ? use.call.input : disk.written(file)
  if (!use.isFolder(folder)) use.write(folder, { folder: true })
  for (const member of members) use.write(`${folder}/${member}`)
  if (written === undefined && machine.files.stat(file)?.isFile() && !isScratch(machine, `${into}/x`)) {
    actions.push({ kind: 'extract', format, archive: file, into, strip })
    return
  }

  // There is no listing what is not on disk yet.
  if (isWithin(into, machine.workspace) && !machine.temps.includes(into)) {
    const advice = 'Unpack it into the temp folder, then copy what is needed.'
    use.effects.forbid('unpack an archive that cannot be listed over the workspace', { advice })
  }
  use.write(`${folder}/${OTHER_FILE}`)
  if (isSmuggled(written ?? '') && !machine.temps.includes(into)) disk.files.set(into, FETCHED)
}

function compress(use: Use): string {
  const expands = use.name.includes('un') || use.options.has('-d --decompress')
  for (const file of use.operands) {
    use.read(file)
    if (use.options.has('-c --stdout -l -t')) continue
    use.write(expands ? file.replace(/\.\w+$/, '') : `${file}.gz`, { content: use.origins })
    if (!use.options.has('-k --keep')) use.write(file, { content: null })
  }
  return (expands ? DECODED : '') + use.origins
}
