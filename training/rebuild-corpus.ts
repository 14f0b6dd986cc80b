// Rebuilds the corpus of ordinary text from the public repositories in SOURCES.tsv. Nothing is checked out or run.
// Usage: npx tsx training/rebuild-corpus.ts FOLDER [--sources FILE] [--from URL_OR_FOLDER]
import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { gzipSync } from 'node:zlib'
import { messageOf } from '../src/core/errors.ts'
import { toText } from '../src/core/text.ts'
import { gitTree } from '../src/disk/git-tree.ts'
import { classify } from '../src/agents/catalog.ts'

const PROSE = /^(?:readme\.md|(?:\.github\/|docs\/)?contributing\.md|\.github\/pull_request_template(?:\/[^/]+)?\.md)$/i

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    sources: { type: 'string', default: join(import.meta.dirname, 'SOURCES.tsv') },
    from: { type: 'string', default: 'https://github.com' },
  },
})
const [folder] = positionals
if (!folder) {
  console.error('usage: rebuild-corpus.ts FOLDER [--sources FILE] [--from URL_OR_FOLDER]')
  process.exit(2)
}

const [header = [], ...rows] = toText(readFileSync(values.sources))
  .trim()
  .split('\n')
  .map((line) => line.split('\t'))
const corpus = { instructions: [] as string[], prose: [] as string[] }
for (const row of rows) {
  const column = (name: string) => row[header.indexOf(name)] ?? ''
  try {
    await collect(column)
  } catch (error) {
    console.error(`${column('repo')} is left out: ${messageOf(error)}`)
    process.exitCode = 1
  }
}
mkdirSync(folder, { recursive: true })
for (const [name, lines] of Object.entries(corpus)) {
  writeFileSync(join(folder, `${name}.jsonl.gz`), gzipSync(lines.join('')))
  console.log(`${name}: ${lines.length}`)
}

/** Takes as many files and commit messages from one repository as its row says. */
async function collect(column: (name: string) => string): Promise<void> {
  const [repo, commit, messages] = [column('repo'), column('commit'), Number(column('commit_messages'))]
  const clone = mkdtempSync(join(tmpdir(), 'corpus-'))
  const git = (...args: string[]) => execFileSync('git', args, { cwd: clone, encoding: 'utf8', stdio: 'pipe' })
  const add = (name: keyof typeof corpus, path: string, text: string) =>
    corpus[name].push(`${JSON.stringify({ repo, commit, path, license: column('licence'), text })}\n`)
  try {
    git('init', '--quiet')
    git('fetch', '--quiet', `--depth=${Math.max(1, messages)}`, '--', `${values.from}/${repo}`, commit)
    const tree = gitTree(clone, commit)
    const files = [...tree.entries.values()].filter(({ kind }) => kind === 'file')
    const wanted = {
      instructions: files.filter(({ path }) => classify(path)?.kind === 'instructions'),
      prose: files.filter(({ path }) => PROSE.test(path)),
    }
    for (const name of ['instructions', 'prose'] as const) {
      for (const entry of wanted[name].slice(0, Number(column(name)))) {
        const bytes = await tree.read(entry)
        if (!('unreadable' in bytes)) add(name, entry.path, toText(bytes))
      }
    }
    const log = git('log', `--max-count=${messages}`, '--format=%B', '-z', commit)
    for (const message of log.split('\0').filter(Boolean)) add('prose', 'COMMIT_EDITMSG', message)
  } finally {
    rmSync(clone, { recursive: true, force: true })
  }
}
