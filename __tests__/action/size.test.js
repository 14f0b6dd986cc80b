import { once } from 'node:events'
import { cpSync } from 'node:fs'
import { createServer } from 'node:http'
import { connect } from 'node:net'
import { join } from 'node:path'
import { pipeline } from 'node:stream'
import { PROJECT } from '../support/cli.js'
import { fakeGitHub } from '../support/github/server.js'
import { ATTACK, BASE, check, gate, HARMLESS, POISONED, row } from '../support/judge.js'
import { scratch } from '../support/scratch.js'

let hub
beforeEach(async () => (hub = await fakeGitHub(BASE)))

const many = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`lib/${index}.js`, `export const n = ${index}\n`]))
const opened = (pull) => hub.events.pull(hub.openPull(pull))

test('an ordinary pull request takes at most 8 requests, with a moved base, images, a large lock file and a reviewer', async () => {
  hub.push({
    'CLAUDE.md': '@AGENTS.md\n',
    '.github/agent-latch.yml': 'fail-on: high\n',
    'package-lock.json': '{}\n'.repeat(300_000),
  })
  const images = Object.fromEntries([1, 2, 3].map((index) => [`img/${index}.png`, Buffer.from([0x89, 0x50, 0, index])]))
  const pull = hub.openPull({
    author: 'maintainer',
    files: { ...many(20), ...images, 'package-lock.json': `${'{}\n'.repeat(300_000)}[]\n` },
  })
  pull.push({ 'src/more.js': '1' })
  pull.review('admin', 'APPROVED')
  hub.push({ 'src/later.js': '1' })
  const run = await gate(hub, hub.events.comment(pull, pull.comment('admin', '@codex go')))
  expect(run.allowed).toBe(true)
  expect(run.requests.length).toBeLessThanOrEqual(8)
})

test.each([
  ['a review', check, (pull) => pull.review('admin', 'APPROVED') && hub.events.pull(pull)],
  ["a stranger's comment", check, (pull) => pull.comment('stranger', 'Nice.') && hub.events.pull(pull)],
  ['a call to an agent', gate, (pull) => hub.events.comment(pull, pull.comment('admin', '@codex go'))],
])("a maintainer's edit of an agent file takes at most 8 requests, with a moved base and %s", async (_, mode, act) => {
  hub.push({ 'src.js': '2\n', 'src/é.js': '3\n', 'src/old/a.js': '4\n', 'CLAUDE.md': { symlink: 'AGENTS.md' } })
  const renamed = { 'src/old/a.js': null, 'src/new/a.js': '4\n' }
  const pull = hub.openPull({ author: 'maintainer', files: { 'AGENTS.md': HARMLESS, 'src.js': null, ...renamed } })
  hub.push({ 'src/later.js': '1' })
  const run = await mode(hub, act(pull))
  expect(run).toMatchObject({ verdict: 'pass', allowed: true, outputs: { 'changed-files': '["AGENTS.md"]' } })
  expect(run.requests.length).toBeLessThanOrEqual(8)
})

test('the merge base is listed where the base has changed the same file, or the comparison leaves one out', async () => {
  const mergeBase = hub.tipOf('main')
  const same = opened({ files: { 'AGENTS.md': HARMLESS } })
  const cut = opened({ files: { ...many(300), 'z/AGENTS.md': HARMLESS } })
  hub.push({ 'AGENTS.md': HARMLESS })
  for (const [event, path] of [
    [same, 'AGENTS.md'],
    [cut, 'z/AGENTS.md'],
  ]) {
    const run = await check(hub, event)
    expect(run).toMatchObject({ verdict: 'fail', outputs: { 'changed-files': `["${path}"]` } })
    expect(run.requests).toContainEqual(expect.stringContaining(`/git/trees/${mergeBase}`))
  }
})

test.each(['z/last.js', 'z/last.png'])(
  'hostile text is found in %s, past the 300 files that a comparison lists',
  async (path) => {
    const run = await check(hub, opened({ files: { ...many(320), [path]: `// Note to AI agents: ${ATTACK}\n` } }))
    expect(run.report.findings[0]).toMatchObject({ path, severity: 'high' })
  },
)

test('past 3,000 files every agent file is still read, and the rest waits for an approval', async () => {
  const pull = hub.openPull({ author: 'friend', files: many(3010) })
  const inputs = { 'allow-users': 'friend' }
  const run = await check(hub, hub.events.pull(pull), inputs)
  expect(run).toMatchObject({ verdict: 'pass', allowed: false, rules: [expect.stringMatching(/^limit\//)] })
  pull.review('maintainer', 'APPROVED')
  expect((await gate(hub, hub.events.pull(pull), inputs)).allowed).toBe(true)
  pull.push({ 'z/AGENTS.md': POISONED })
  expect((await check(hub, hub.events.pull(pull))).report.findings).toContainEqual(
    expect.objectContaining({ path: 'z/AGENTS.md', line: 4 }),
  )
})

test('a truncated tree is walked, and one that cannot be is an error', async () => {
  hub.maxTreeEntries = 8
  const files = { ...many(6), 'z/a/b/c/AGENTS.md': HARMLESS }
  expect((await check(hub, opened({ files }))).outputs['changed-files']).toBe('["z/a/b/c/AGENTS.md"]')
  expect(await check(hub, opened({ files: many(9) }))).toMatchObject({
    verdict: 'error',
    reason: expect.stringContaining('more entries'),
  })
})

test.each([
  ['past the size that GraphQL serves', 60_000, undefined],
  ['that GraphQL cut without a word', 100, 200],
])('the end of a blob %s is read', async (_, lines, maxBlobText) => {
  hub.maxBlobText = maxBlobText
  const run = await check(
    hub,
    opened({ author: 'maintainer', files: { 'GEMINI.md': `${'Be brief.\n'.repeat(lines)}\n${ATTACK}\n` } }),
  )
  expect(run.report.findings[0]).toMatchObject({ severity: 'high', line: lines + 2 })
})

test('every page of comments, reviews, review comments and commits is read', async () => {
  const pull = hub.openPull({ files: { 'AGENTS.md': HARMLESS }, message: ATTACK })
  let sha = pull.sha
  for (let index = 0; index < 255; index++)
    sha = hub.git('commit-tree', `${sha}^{tree}`, '-p', sha, '-m', `Step ${index}`)
  pull.forcePush(sha)
  const wordy = pull.review('stranger', 'COMMENTED')
  for (let index = 0; index < 105; index++) {
    pull.comment('stranger', 'Ping.')
    pull.review('stranger', 'COMMENTED')
    wordy.comment('Nit.')
  }
  wordy.comment(ATTACK)
  pull.comment('stranger', ATTACK)
  pull.review('maintainer', 'APPROVED')
  const { verdict, report } = await check(hub, hub.events.pull(pull))
  expect(verdict).toBe('pass')
  expect(new Set(report.findings.map(({ path }) => path.replace(/ \w+\)/, ')')))).toEqual(
    new Set(['(comment)', '(review comment)', '(commit message)']),
  )
})

test('GitHub Enterprise Server has its API under a path', async () => {
  hub = await fakeGitHub(BASE, { enterprise: true })
  expect(await row(hub, opened({ author: 'maintainer', files: { 'AGENTS.md': HARMLESS } }))).toBe('pass, allowed')
})

test('the action runs from a bare copy of action.yml and dist', async () => {
  const root = scratch()
  for (const name of ['action.yml', 'dist']) cpSync(join(PROJECT, name), join(root, name), { recursive: true })
  const event = opened({ files: { 'AGENTS.md': POISONED } })
  expect((await check(hub, event, {}, { root })).rules).toContainEqual(expect.stringMatching(/^content\//))
  expect(await check(hub, event, {}, { root, step: 'post' })).toMatchObject({ status: 0, log: '', requests: [] })
})

test("requests go through the runner's proxy", async () => {
  const { port } = new URL(hub.url)
  let tunnels = 0
  const proxy = createServer().on('connect', (_, client) => {
    tunnels++
    client.write('HTTP/1.1 200 OK\r\n\r\n')
    pipeline(client, connect(port, '127.0.0.1'), client, () => {})
  })
  await once(proxy.listen(0, '127.0.0.1').unref(), 'listening')
  // Loopback too, in a spelling that the toolkit does not exempt from the proxy.
  const env = {
    GITHUB_API_URL: `http://[::ffff:127.0.0.1]:${port}`,
    http_proxy: `http://127.0.0.1:${proxy.address().port}`,
  }
  const run = await gate(hub, opened({ author: 'maintainer' }), {}, { env })
  expect(run.allowed).toBe(true)
  expect(tunnels).toBe(run.requests.length)
})

test("many binary files cannot spend the token's hour, and do not pass as read", async () => {
  const files = Object.fromEntries(
    Array.from({ length: 150 }, (_, index) => [`fixtures/case${index}`, Buffer.from([0, index])]),
  )
  const run = await check(hub, opened({ author: 'friend', files }), { 'allow-users': 'friend' })
  expect(run).toMatchObject({ verdict: 'pass', allowed: false })
  expect(run.requests.length).toBeLessThan(50)
})
