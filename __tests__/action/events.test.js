import { fakeGitHub } from '../support/github/server.js'
import { ATTACK, BASE, check, gate, HARMLESS, POISONED, row, RULES } from '../support/judge.js'

let hub, events
beforeEach(async () => {
  hub = await fakeGitHub(BASE)
  events = hub.events
})

const AGENT_EDIT = { files: { 'AGENTS.md': HARMLESS } }

describe('comments and reviews', () => {
  const everyKind = (by) => {
    const [pull, issue, discussion] = [hub.openPull({ author: 'maintainer' }), hub.openIssue(), hub.openDiscussion()]
    const review = pull.review(by, 'COMMENTED', '@codex go')
    return [
      ...[pull, issue, discussion].map((thread) => events.comment(thread, thread.comment(by, '@codex go'))),
      events.review(pull, review),
      events.reviewComment(pull, review.comment('@codex here')),
      events.thread(issue, { action: 'labeled', sender: by }),
      events.thread(discussion, { action: 'labeled', sender: by }),
    ]
  }

  test('a maintainer may start an agent from each', async () => {
    for (const event of everyKind('maintainer'))
      expect([event.name, (await gate(hub, event)).allowed]).toEqual([event.name, true])
  })

  test('a stranger is refused before anything else is read', async () => {
    for (const event of everyKind('passer-by')) {
      expect(await gate(hub, event)).toMatchObject({
        verdict: 'fail',
        allowed: false,
        requests: [expect.stringContaining('/passer-by/permission')],
      })
    }
  })

  test("under check, a stranger's comment leaves the pull request as it stands", async () => {
    expect(await row(hub, everyKind('passer-by')[0])).toBe('pass, denied')
  })

  test('whoever re-runs is judged too', async () => {
    const event = events.pull(hub.openPull({ author: 'maintainer' }))
    expect((await gate(hub, { ...event, reRunBy: 'retry[bot]' })).reason).toContain('re-runner retry[bot]')
    expect((await gate(hub, { ...event, reRunBy: 'admin' })).allowed).toBe(true)
  })

  test('on an issue, check judges the whole repository and the gate only the text', async () => {
    hub.push({ 'AGENTS.md': POISONED })
    expect(await row(hub, events.thread(hub.openIssue(), { sender: 'maintainer' }))).toBe('fail, allowed')
    expect((await gate(hub, events.thread(hub.openIssue({ body: ATTACK }), { sender: 'maintainer' }))).allowed).toBe(
      false,
    )
  })
})

describe('the merge queue', () => {
  test("each entry keeps its pull request's authors and approvals", async () => {
    const approved = hub.openPull(AGENT_EDIT)
    approved.review('maintainer', 'APPROVED')
    approved.enqueue()
    const last = hub.openPull({ author: 'maintainer', files: { 'CLAUDE.md': RULES } }).enqueue()
    expect(await row(hub, events.mergeGroup(last))).toBe('pass, allowed')
  })

  test('a poisoned entry ahead fails the group, and one behind does not', async () => {
    const first = hub.openPull({ author: 'maintainer' }).enqueue()
    const poisoned = hub.openPull(AGENT_EDIT)
    poisoned.enqueue()
    const last = hub.openPull({ author: 'maintainer', files: { 'src/b.js': '1' } }).enqueue()
    const run = await check(hub, events.mergeGroup(last))
    expect(run).toMatchObject({ verdict: 'fail', outputs: { 'head-sha': last.head } })
    expect(run.summary).toContain(`/agent-latch approve ${poisoned.sha}`)
    expect(await row(hub, events.mergeGroup(first))).toBe('pass, allowed')
  })

  test('an entry that has merged meanwhile is no longer part of the group', async () => {
    const first = hub.openPull(AGENT_EDIT).enqueue()
    const last = hub.openPull({ author: 'maintainer' }).enqueue()
    hub.branches.main = first.head
    hub.queue.shift()
    expect(await row(hub, events.mergeGroup(last))).toBe('pass, allowed')
  })

  test("an entry with no pull request is a stranger's", async () => {
    const entry = hub.openPull({ author: 'maintainer', ...AGENT_EDIT }).enqueue()
    const event = events.mergeGroup(entry)
    entry.number = null
    expect(await row(hub, event)).toBe('fail, denied')
    hub.queue.pop()
    expect(await row(hub, event)).toBe('fail, denied')
  })
})

describe('push', () => {
  const pushed = (sender, act, more) => {
    const before = hub.tipOf('main')
    return events.push(sender, { before, after: act(), ...more })
  }

  test('the whole range is judged, by its sender', async () => {
    const twoCommits = () => (
      hub.push({ 'CLAUDE.md': `${RULES}${hub.tipOf('main')}\n` }),
      hub.push({ 'src/b.js': hub.tipOf('main') })
    )
    expect(await row(hub, pushed('maintainer', twoCommits))).toBe('pass, allowed')
    expect(await row(hub, pushed('release[bot]', twoCommits), { 'allow-bots': 'release' })).toBe('fail, denied')
  })

  test('a push cannot loosen its own policy, nor can an earlier one on a side branch', async () => {
    const loosen = { '.github/agent-latch.yml': 'fail-on: none\n' }
    const before = hub.push(loosen, { branch: 'side' })
    const after = hub.push({ 'AGENTS.md': POISONED }, { branch: 'side' })
    expect(await row(hub, events.push('maintainer', { before, after, ref: 'refs/heads/side' }))).toBe('fail, denied')
    expect(
      await row(
        hub,
        pushed('maintainer', () => hub.push({ ...loosen, 'AGENTS.md': POISONED })),
      ),
    ).toBe('fail, denied')
  })

  test('a new branch or tag is compared with the default branch', async () => {
    const after = hub.push({ 'AGENTS.md': POISONED }, { branch: 'new' })
    for (const ref of ['refs/heads/new', 'refs/tags/v1'])
      expect(await row(hub, events.push('maintainer', { after, ref }))).toBe('fail, denied')
  })

  test('a force-push that rewinds the default branch is judged by what it brings back', async () => {
    const old = hub.push({ 'AGENTS.md': POISONED })
    hub.push({ 'AGENTS.md': RULES })
    expect(
      await row(
        hub,
        pushed('maintainer', () => (hub.branches.main = old), { forced: true }),
      ),
    ).toBe('fail, denied')
  })

  test('merging the default branch into another is not blamed for what it brings', async () => {
    const pull = hub.openPull({ author: 'maintainer' })
    const before = pull.sha
    hub.push({ 'AGENTS.md': POISONED })
    const event = events.push('maintainer', {
      before,
      after: pull.mergeBaseIn('maintainer'),
      ref: `refs/heads/${pull.branch}`,
    })
    expect(await row(hub, event)).toBe('pass, allowed')
  })

  test('all of an orphan branch is new', async () => {
    const after = hub.git('commit-tree', `${hub.tipOf('main')}^{tree}`, '-m', 'Pages')
    const run = (sender) => row(hub, events.push(sender, { after, ref: 'refs/heads/pages' }))
    expect([await run('maintainer'), await run('pages[bot]')]).toEqual(['pass, allowed', 'fail, denied'])
  })

  test('a deleted branch passes, and runs no agent', async () => {
    expect(await row(hub, events.push('maintainer', { before: hub.tipOf('main'), ref: 'refs/heads/old' }))).toBe(
      'pass, denied',
    )
  })

  test.each(['merge', 'rebase'])("a pull request's %s brings its authors and approvals", async (method) => {
    const pull = hub.openPull(AGENT_EDIT)
    pull.push({ 'src/b.js': '1' })
    const event = pushed('maintainer', () => pull.merge(method))
    expect(await row(hub, event)).toBe('fail, denied')
    pull.review('admin', 'APPROVED')
    expect(await row(hub, event)).toBe('pass, allowed')
  })

  test("one pull request's approval does not cover another in the same push", async () => {
    const [unapproved, approved] = [hub.openPull(AGENT_EDIT), hub.openPull()]
    approved.review('maintainer', 'APPROVED')
    expect(
      await row(
        hub,
        pushed('maintainer', () => (unapproved.merge(), approved.merge())),
      ),
    ).toBe('fail, denied')
  })
})

describe('workflow_run', () => {
  test("it finds a fork's pull request, whose vouch opens the gate for the upstream actor", async () => {
    const pull = hub.openPull(AGENT_EDIT)
    const event = events.workflowRun('stranger', { pull })
    expect(await row(hub, event)).toBe('fail, denied')
    pull.review('maintainer', 'APPROVED')
    expect((await gate(hub, event)).outputs).toMatchObject({ 'agent-allowed': 'true', 'head-sha': pull.sha })
  })

  test('the upstream actor is judged even when a maintainer is the sender', async () => {
    const event = events.workflowRun('stranger', { name: 'issue_comment', sha: hub.push({ 'src/b.js': '1' }) })
    event.payload.sender.login = 'maintainer'
    expect((await gate(hub, event)).reason).toContain('upstream actor stranger')
  })

  test("a commit whose pull request is gone is a stranger's, whoever the actor was", async () => {
    const pull = hub.openPull({ author: 'renovate[bot]', ...AGENT_EDIT })
    const event = events.workflowRun('maintainer', { name: 'pull_request_review', pull })
    hub.threads.pop()
    expect(await row(hub, event)).toBe('fail, denied')
  })

  test('an upstream merge group is judged by its entries', async () => {
    const pull = hub.openPull(AGENT_EDIT)
    const { head, base } = pull.enqueue()
    const event = events.workflowRun('maintainer', {
      name: 'merge_group',
      sha: head,
      branch: `gh-readonly-queue/main/pr-1-${base}`,
    })
    expect(await row(hub, event)).toBe('fail, denied')
    pull.review('maintainer', 'APPROVED')
    expect(await row(hub, event)).toBe('pass, allowed')
  })

  test('with no pull request it judges the commit', async () => {
    const run = (files) => row(hub, events.workflowRun('maintainer', { name: 'push', sha: hub.push(files) }))
    expect(await run({ 'src/b.js': '1' })).toBe('pass, allowed')
    expect(await run({ 'AGENTS.md': POISONED })).toBe('fail, denied')
  })
})

describe('events with no change', () => {
  test.each(['schedule', 'workflow_dispatch', 'repository_dispatch'])('%s scans the whole repository', async (name) => {
    const event = events.named(name, name === 'schedule' ? undefined : 'maintainer')
    expect(await row(hub, event)).toBe('pass, allowed')
    hub.push({ 'AGENTS.md': POISONED })
    expect(await row(hub, event)).toBe('fail, denied')
  })

  test("a dispatch's sender is judged", async () => {
    expect(await row(hub, events.named('repository_dispatch', 'deploy[bot]'))).toBe('pass, denied')
  })

  test('a dispatch on another ref is judged there, under the default branch’s policy', async () => {
    const sha = hub.push({ '.github/agent-latch.yml': 'fail-on: none\n', 'AGENTS.md': POISONED }, { branch: 'side' })
    const run = await check(hub, events.named('workflow_dispatch', 'maintainer'), {}, { env: { GITHUB_SHA: sha } })
    expect(run.outputs).toMatchObject({ verdict: 'fail', 'head-sha': sha })
  })

  test('an unknown event is denied with a reason', async () => {
    const event = events.named('watch', 'maintainer')
    expect(await row(hub, event)).toBe('pass, denied')
    expect(await gate(hub, event)).toMatchObject({ verdict: 'fail', reason: expect.stringContaining('"watch"') })
  })
})

describe('another base', () => {
  test('a retargeted pull request is judged against its new base, even from an old payload', async () => {
    hub.push({ 'CLAUDE.md': RULES }, { branch: 'side' })
    const pull = hub.openPull({ base: 'side' })
    const event = events.pull(pull)
    expect(await row(hub, event)).toBe('pass, denied')
    pull.retarget('main')
    expect(await row(hub, event)).toBe('fail, denied')
  })

  test('a pass against a lax side branch does not turn the same commit green for the default branch', async () => {
    hub.push({ '.github/agent-latch.yml': 'fail-on: none\n' }, { branch: 'old' })
    const real = hub.openPull(AGENT_EDIT)
    const twin = hub.openPull({ base: 'old', ...AGENT_EDIT })
    expect((await check(hub, events.pull(twin))).verdict).toBe('pass')
    twin.forcePush(real.sha)
    expect((await check(hub, events.pull(twin))).verdict).toBe('fail')
  })

  test.each([0, 1])('with two merge bases, a branch cannot undo the base unseen (order %i)', async (order) => {
    const start = hub.tipOf('main')
    const sides = [hub.commitOn(start, { 'AGENTS.md': HARMLESS }), hub.commitOn(start, { 'src/b.js': '1' })]
    const parents = (order ? sides.toReversed() : sides).flatMap((sha) => ['-p', sha])
    hub.branches.main = hub.git(
      'commit-tree',
      `${hub.commitOn(sides[0], { 'src/b.js': '1' })}^{tree}`,
      ...parents,
      '-m',
      'Merge',
    )
    const pull = hub.openPull()
    pull.forcePush(hub.git('commit-tree', `${sides[1]}^{tree}`, ...parents, '-m', 'Undo'))
    expect((await check(hub, events.pull(pull))).outputs).toMatchObject({
      verdict: 'fail',
      'changed-files': '["AGENTS.md"]',
    })
  })

  test('the branch below a stacked pull request does not set its rules', async () => {
    const lower = hub.openPull({ author: 'maintainer', files: { '.github/agent-latch.yml': 'fail-on: none\n' } })
    const upper = Object.assign(
      hub.openPull({ author: 'maintainer', base: lower.branch, files: { 'AGENTS.md': POISONED } }),
      { stackBase: 'main' },
    )
    expect(await row(hub, events.pull(upper))).toBe('fail, denied')
    expect(await row(hub, events.comment(upper, upper.comment('maintainer', '@codex go')))).toBe('fail, denied')
  })
})
