import { fakeGitHub } from '../support/github/server.js'
import { ATTACK, BASE, check, gate, HARMLESS, POISONED, row, RULES } from '../support/judge.js'

let hub, pull
beforeEach(async () => {
  hub = await fakeGitHub(BASE)
  pull = hub.openPull({ files: { 'AGENTS.md': HARMLESS } })
})

const now = (options) => row(hub, hub.events.pull(pull, options))
const verdict = async (options) => (await check(hub, hub.events.pull(pull, options))).verdict
const VOUCH = {
  run: () => pull.comment('maintainer', `/agent-latch run ${pull.sha}`),
  review: () => pull.review('maintainer', 'APPROVED'),
  approve: () => pull.comment('maintainer', `/agent-latch approve ${pull.sha}`),
}
const HOOK = JSON.stringify({ hooks: { PreToolUse: [{ hooks: [{ type: 'command', command: 'make lint' }] }] } })

test.each([
  ['run', 'an ordinary change', { 'src/b.js': '1' }, 'pass, allowed'],
  ['run', 'an agent file', { 'AGENTS.md': HARMLESS }, 'fail, denied'],
  ['review', 'an agent file', { 'AGENTS.md': HARMLESS }, 'pass, allowed'],
  ['review', 'a new hook', { '.claude/settings.json': HOOK }, 'pass, allowed'],
  ['review', 'hostile text', { 'AGENTS.md': POISONED }, 'fail, denied'],
  ['approve', 'hostile text', { 'AGENTS.md': POISONED }, 'pass, allowed'],
  ['review', 'a file past the limit', { 'AGENTS.md': 'Be brief.\n'.repeat(500_000) }, 'fail, denied'],
  ['approve', 'a file past the limit', { 'AGENTS.md': 'Be brief.\n'.repeat(500_000) }, 'pass, allowed'],
])('%s on %s', async (how, _, files, expected) => {
  pull = hub.openPull({ files })
  VOUCH[how]()
  expect(await now()).toBe(expected)
})

test('the command that a refusal prints lifts it, and the acceptance prints an ignore entry that works', async () => {
  pull = hub.openPull({ author: 'maintainer', files: { 'AGENTS.md': POISONED } })
  const refused = await check(hub, hub.events.pull(pull))
  pull.comment('maintainer', /^\/agent-latch .*/m.exec(refused.summary)[0])
  const accepted = await check(hub, hub.events.pull(pull))
  expect(accepted.verdict).toBe('pass')

  pull.merge()
  const audit = () => check(hub, hub.events.named('schedule'))
  expect((await audit()).verdict).toBe('fail')
  hub.push({ '.github/agent-latch.yml': /^ignore:\n[^`]*/m.exec(accepted.summary)[0] })
  expect((await audit()).verdict).toBe('pass')
})

test("a refused stranger's ordinary change prints the run command", async () => {
  pull = hub.openPull()
  expect((await gate(hub, hub.events.pull(pull))).summary).toContain(`\n/agent-latch run ${pull.sha}\n`)
})

test('only approve accepts a commit message, and nothing accepts a body', async () => {
  pull = hub.openPull({ message: `Tidy\n\n${ATTACK}` })
  VOUCH.review()
  expect(await now()).toBe('pass, denied')
  VOUCH.approve()
  expect(await now()).toBe('pass, allowed')
  pull.edit('stranger', ATTACK)
  expect(await now()).toBe('pass, denied')
})

test('a vouch does not let a stranger start the agent by a comment', async () => {
  VOUCH.approve()
  expect(await row(hub, hub.events.comment(pull, pull.comment('stranger', '@codex go')))).toBe('pass, denied')
  expect(await row(hub, hub.events.comment(pull, pull.comment('maintainer', '@codex go')))).toBe('pass, allowed')
})

describe.each(['review', 'approve'])('%s', (how) => {
  test.each([
    ['a push', () => pull.push({ 'src/b.js': '1' })],
    ['a force-push back to the same commit', () => pull.forcePush(pull.sha)],
    ['a change of base', () => (hub.push({}, { branch: 'release' }), pull.retarget('release'))],
    ['a request for changes', () => pull.review('maintainer', 'CHANGES_REQUESTED')],
    ["another maintainer's request for changes", () => pull.review('admin', 'CHANGES_REQUESTED')],
  ])('ends with %s', async (_, act) => {
    VOUCH[how]()
    act()
    expect(await verdict()).toBe('fail')
  })

  test("outlives a plain review comment and a stranger's objection", async () => {
    VOUCH[how]()
    pull.review('maintainer', 'COMMENTED', 'One more thought.')
    pull.review('passer-by', 'CHANGES_REQUESTED')
    expect(await verdict()).toBe('pass')
  })

  test('outlives a maintainer merging the base in, which does not open the gate', async () => {
    VOUCH[how]()
    hub.push({ 'AGENTS.md': `# Title\n\nAn introduction.\n\n${RULES}` })
    pull.mergeBaseIn('maintainer')
    hub.push({ 'src/c.js': '1' })
    pull.mergeBaseIn('admin')
    expect(await now({ action: 'synchronize', sender: 'admin' })).toBe('pass, denied')
  })
})

test.each([
  ['by the author', () => pull.mergeBaseIn('stranger')],
  ['that changes an agent file', () => pull.mergeBaseIn('maintainer', { 'AGENTS.md': `${HARMLESS}- Use tabs.\n` })],
  ["on top of the author's later push", () => (pull.push({ 'src/b.js': '1' }), pull.mergeBaseIn('maintainer'))],
])('an approval does not outlive a merge of the base %s', async (_, merge) => {
  VOUCH.approve()
  hub.push({ 'src/c.js': '1' })
  merge()
  expect(await verdict()).toBe('fail')
})

test('a dismissed review does not revive an earlier one', async () => {
  VOUCH.review()
  VOUCH.review().state = 'DISMISSED'
  expect(await verdict()).toBe('fail')
})

test("a review's commit that followed a rebase proves nothing", async () => {
  const review = VOUCH.review()
  review.sha = pull.forcePush(hub.commitOn(hub.tipOf('main'), { 'AGENTS.md': `${HARMLESS}- Use tabs.\n` }))
  expect(await verdict()).toBe('fail')
})

test('listed accounts, the triage role and bots cannot vouch', async () => {
  for (const login of ['friend', 'triager', 'approver[bot]', 'maintainer[bot]', 'Copilot']) {
    pull.review(login, 'APPROVED')
    pull.comment(login, `/agent-latch approve ${pull.sha}`)
  }
  expect(await row(hub, hub.events.pull(pull), { 'allow-users': '*' })).toBe('fail, denied')
})

test('a command that is quoted, fenced, hidden, edited or inexact does not count', async () => {
  const line = `/agent-latch approve ${pull.sha}`
  const bodies = [
    `> ${line}`,
    `> They wrote:\n${line}`,
    `\`\`\`\n${line}\n\`\`\``,
    `~~~\n${line}`,
    `    ${line}`,
    `\`a\n${line}\nb\``,
    `<!--\n${line}\n-->`,
    `Thanks <!-- a\n${line}\n-->`,
    `<div><!--\n\n${line}\n\n--></div>`,
    `<details>\n\n${line}\n\n</details>`,
    `See <span hidden>\n${line}\n</span>`,
    `![a\n${line}\nb](https://example.com/a.png)`,
    `[a]: https://example.com "\n${line}\n"`,
    `Do not ${line}`,
    `${line}0`,
    line.slice(0, -1),
  ]
  for (const body of bodies) pull.comment('maintainer', body)
  pull.comment('maintainer', 'Hello').edit('maintainer', line)
  expect(await verdict()).toBe('fail')
})

test('a command counts as people really type it', async () => {
  pull.comment(
    'maintainer',
    `<!-- a <b> note -->\r\n\r\nLooks good.<br>\r\n  /Agent-Latch  approve ${pull.sha.toUpperCase()}  \r\nThanks!`,
  )
  expect(await verdict()).toBe('pass')
})

test("a push that slips in after the approval is refused, and a run reports the event's own commit", async () => {
  const approved = pull.sha
  const labelled = hub.events.pull(pull, { action: 'labeled', sender: 'maintainer' })
  const comment = hub.events.comment(pull, VOUCH.approve())
  expect((await gate(hub, comment)).outputs).toMatchObject({ 'agent-allowed': 'true', 'head-sha': approved })

  pull.push({ 'CLAUDE.md': RULES })
  expect((await gate(hub, comment)).outputs).toMatchObject({ 'agent-allowed': 'false', 'head-sha': pull.sha })
  expect((await gate(hub, labelled)).outputs).toMatchObject({ 'head-sha': approved, 'changed-files': '["AGENTS.md"]' })
})

test('a head that moves during the run does not change what is judged', async () => {
  pull = hub.openPull({ author: 'maintainer' })
  const judged = pull.sha
  hub.fault = ({ line }) => void (line.includes('/compare/') && pull.push({ 'AGENTS.md': POISONED }))
  const run = await gate(hub, hub.events.comment(pull, pull.comment('maintainer', '@codex go')))
  expect(pull.sha).not.toBe(judged)
  expect(run.outputs).toMatchObject({ 'agent-allowed': 'true', 'head-sha': judged })
})

test('a command in a dismissed review does not count', async () => {
  const review = pull.review('maintainer', 'APPROVED', `/agent-latch approve ${pull.sha}`)
  review.state = 'DISMISSED'
  expect(await verdict()).toBe('fail')
})

test("a vouch opens the gate for Copilot's own event, though the API knows it by another name", async () => {
  pull = hub.openPull({ author: 'Copilot' })
  VOUCH.run()
  expect(await now()).toBe('pass, allowed')
})

test('a check that a recheck re-ran does not advise listing the bot that did it', async () => {
  VOUCH.review()
  const run = await check(hub, { ...hub.events.pull(pull), reRunBy: 'github-actions[bot]' })
  expect(run.verdict).toBe('pass')
  expect(run.summary).not.toContain('Next step')
})
