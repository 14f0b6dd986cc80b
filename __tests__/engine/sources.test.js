// What the engine asks of a source, which the command line cannot show: it matters when every batch is an API request.
import { createHash } from 'node:crypto'
import DataLoader from 'dataloader'
import { analyseTree } from '../../src/engine/audit.ts'
import { UNGOVERNED } from '../../src/engine/governance.ts'
import { analyseChange } from '../../src/engine/review.ts'
import { each, findingsOf, flagged, hookRunning, HOSTILE, pathsOf } from './support.js'

const workflow = (job, step = 'npm test') =>
  `on: push\njobs:\n  ${job}:\n    runs-on: x\n    steps: [{ run: ${step} }]\n`
const numbered = (count, path) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [path(at), `Note ${at}.\n`]))

/** Analyses trees in memory, and lists the texts that each batch of reads asked for. */
async function analysed(base, change, { knownAdditions, later = {}, ...options } = {}) {
  const texts = new Map()
  const batches = []
  const loader = new DataLoader(async (ids) => {
    batches.push(ids.map((id) => texts.get(id)))
    await new Promise(setImmediate)
    return ids.map((id) => Buffer.from(texts.get(id)))
  })
  const entryOf = ([path, content]) => {
    const text = content.symlink ?? content
    const id = createHash('sha1').update(text).digest('hex')
    texts.set(id, text)
    return [path, { path, id, kind: content.symlink ? 'symlink' : 'file' }]
  }
  const treeOf = (files) => ({
    entries: new Map(Object.entries(files).map(entryOf)),
    read: ({ id }) => loader.load(id),
  })
  const trees = { tip: treeOf({ ...base, ...later }), mergeBase: treeOf(base) }
  const head = treeOf({ ...base, ...change })
  return {
    ...(await analyseChange({ head, base: trees, knownAdditions }, { governance: UNGOVERNED, ...options })),
    batches,
  }
}

test('an ordinary change is read in one batch, which leaves out what cannot matter', async () => {
  const base = {
    'AGENTS.md': 'Read README.md.\n',
    'CLAUDE.md': { symlink: 'AGENTS.md' },
    'GEMINI.md': '@AGENTS.md\n',
    'README.md': 'Read me.\n',
    CODEOWNERS: '* @owner\n',
    '.claude/settings.json': hookRunning('npx prettier'),
    '.claude/skills/a/SKILL.md': 'A skill.\n',
    '.github/agent-latch.yml': 'fail-on: high\n',
    '.github/workflows/ci.yml': workflow('test'),
    ...each(['.claude/skills/a/notes.md', '.claude/skills/a/logo.png', 'src/idle.js'], 'needless'),
  }
  const change = {
    'README.md': 'Read me now.\n',
    '.claude/skills/a/run.py': 'print()\n',
    'src/unlisted.js': 'let a\n',
    ...each(['src/listed.js', 'photo.png', '.claude/skills/a/logo.png'], 'needless too'),
  }
  const knownAdditions = new Map([
    ['README.md', [{ line: 1, text: 'Read me now.\n' }]],
    ['photo.png', []],
    ['.claude/skills/a/logo.png', []],
    ['src/listed.js', [{ line: 7, text: `// ${HOSTILE}` }]],
  ])
  const result = await analysed(base, change, { knownAdditions, later: { 'AGENTS.md': 'Read README.md first.\n' } })
  expect(result.batches).toHaveLength(1)
  expect(result.batches[0].filter((text) => text.startsWith('needless'))).toEqual([])
  expect(findingsOf(result, 'content/')[0]).toMatchObject({ path: 'src/listed.js', line: 7 })
})

test('each level of imports costs one more batch', async () => {
  const base = { 'CLAUDE.md': '@a.md @b.md\n', 'a.md': 'A @c.md\n', 'b.md': 'B @d.md\n', 'c.md': 'C\n', 'd.md': 'D\n' }
  expect((await analysed(base, { 'x.js': '1\n' })).batches).toHaveLength(3)
})

test('a workflow that could pose as the check is an agent file only from a non-maintainer', async () => {
  const base = each(['.github/workflows/renamed.yml', '.github/workflows/edited.yml'], workflow('test'))
  const edit = { '.github/workflows/edited.yml': workflow('test', 'make') }
  const change = {
    ...edit,
    '.github/workflows/renamed.yml': workflow('agent-latch'),
    '.github/workflows/new.yml': workflow('agent-latch'),
    '.github/workflows/plain.yml': workflow('x'),
  }
  const by = (answer) => ({ byMaintainers: () => Promise.resolve(answer) })
  expect(pathsOf(await analysed(base, change, by(false)))).toEqual([
    '.github/workflows/new.yml',
    '.github/workflows/renamed.yml',
  ])
  expect(pathsOf(await analysed(base, change, by(true)))).toEqual([])
  const unasked = { byMaintainers: () => Promise.reject(new Error('This costs a request.')) }
  expect(pathsOf(await analysed(base, edit, unasked))).toEqual([])
})

test('past 3,000 other files it warns, and still reads every agent file', async () => {
  const result = await analysed({}, { ...numbered(3005, (at) => `docs/${at}.txt`), 'zz/AGENTS.md': HOSTILE })
  expect(result.unreadFiles).toBe(5)
  expect(flagged(result, 'limit/unread-files', 'medium')).toHaveLength(1)
  expect(flagged(result, 'content/', 'high')).toEqual(['zz/AGENTS.md'])
})

test('past 10,000 agent files it refuses, and still lists them all', async () => {
  const result = await analysed(
    { CODEOWNERS: '* @owner\n' },
    numbered(10_002, (at) => `.claude/skills/a/${at}.png`),
  )
  expect(result.agentFiles).toHaveLength(10_002)
  expect(findingsOf(result, 'limit/')).toMatchObject([{ rule: 'limit/too-many-agent-files', severity: 'high' }])
}, 30_000)

test('a source that fails is an error, not a pass', async () => {
  const entries = new Map([['AGENTS.md', { path: 'AGENTS.md', kind: 'file', id: '1' }]])
  await expect(
    analyseTree({ entries, read: () => Promise.reject(new Error('502')) }, { governance: UNGOVERNED }),
  ).rejects.toThrow('502')
})
