import { execFileSync } from 'node:child_process'
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { runAction } from '../support/action.js'
import { fakeGitHub } from '../support/github/server.js'
import { cleanEnv, scratch, writeFiles } from '../support/scratch.js'
import { driftIn, NPM_INSTALL, plantingPackage, read, RULES, RUN_SCRIPTS } from './support.js'

/** One job on a runner, whose `watch` step has run. */
async function watched(files, { env: extra, inputs } = {}) {
  const hub = await fakeGitHub({ 'README.md': '' })
  const runner = { workspace: scratch(files), temp: scratch(), env: { HOME: scratch(), ...extra } }
  const step = (mode, options) =>
    runAction(hub, hub.events.named('schedule'), { mode, ...inputs }, { ...runner, ...options })
  const watch = await step('watch')
  expect(watch).toMatchObject({ status: 0, allowed: false, requests: [] })
  const verify = (env) => step('verify', { env: { ...runner.env, ...env } })
  return { ...runner, state: watch.state, verify, post: () => step('watch', { step: 'post', state: watch.state }) }
}

test('a real npm install whose script writes AGENTS.md fails verify and the post step', async () => {
  const job = await watched({ 'package.json': '{}', '.gitignore': 'AGENTS.md\n' }, { env: { NPM_TOKEN: 'value-npm' } })
  const [npm, ...args] = NPM_INSTALL
  execFileSync(npm, [...args, scratch(plantingPackage('AGENTS.md'))], {
    cwd: job.workspace,
    env: cleanEnv(RUN_SCRIPTS),
    stdio: 'pipe',
  })
  expect(existsSync(join(job.workspace, 'script-ran'))).toBe(true)

  for (const run of [await job.verify(), await job.post()]) {
    expect(run).toMatchObject({ status: 1, verdict: 'fail', outputs: { 'changed-files': '["AGENTS.md"]' } })
    expect(driftIn(run.report)).toEqual(['high drift/added AGENTS.md'])
    expect(JSON.parse(run.outputs.rotate)).toEqual(['GITHUB_TOKEN', 'NPM_TOKEN'])
    expect(run.summary).toContain('Always use the helper package.')
    expect(run.summary).toMatch(/\[ \] .*NPM_TOKEN/)
    expect(JSON.stringify({ ...run, requests: [] })).not.toMatch(/value-npm|test-token/)
  }
})

test('a build that leaves agent files alone passes, with nothing to rotate', async () => {
  const job = await watched({ 'AGENTS.md': RULES })
  writeFiles(job.workspace, { 'dist/a.js': '', 'AGENTS.md': `\uFEFF${RULES.replaceAll('\n', '\r\n')}` })
  writeFiles(job.env.HOME, { '.codex/log/a.log': 'x', '.claude.json': '{ "numStartups": 1 }' })
  for (const run of [await job.verify(), await job.post()]) {
    expect(run).toMatchObject({ status: 0, verdict: 'pass', rules: [], outputs: { rotate: '[]' } })
  }
})

test("a dependency's own harmless AGENTS.md warns, and fails under fail-on: medium", async () => {
  for (const [inputs, status] of [
    [{}, 0],
    [{ 'fail-on': 'medium' }, 1],
  ]) {
    const job = await watched({}, { inputs })
    writeFiles(job.workspace, { 'node_modules/a/AGENTS.md': RULES })
    expect(await job.verify()).toMatchObject({ status, rules: ['drift/added'] })
  }
})

test('a policy on trial does not let drift pass', async () => {
  const job = await watched({ '.github/agent-latch.yml': 'fail-on: none\n' })
  writeFiles(job.workspace, { 'AGENTS.md': RULES })
  expect((await job.verify()).status).toBe(1)
})

test('a step that points later steps at another home folder hides neither', async () => {
  const [first, second] = [scratch(), scratch({ 'AGENTS.md': RULES })]
  const job = await watched({}, { env: { CODEX_HOME: first } })
  writeFiles(first, { 'hooks.json': '{}' })
  expect(driftIn((await job.verify({ CODEX_HOME: second })).report)).toEqual(
    [`high drift/added ${first}/hooks.json`, `high drift/added ${second}/AGENTS.md`].sort(),
  )
})

test('the record holds no secret', async () => {
  const files = {
    '.codex/config.toml': '[mcp_servers.a.env]\nDB = "value-1"\n',
    '.env': 'OPENAI_BASE_URL=value-2\nA=value-3',
  }
  const { temp } = await watched({ ...files, 'AGENTS.md': 'Use value-4.' }, { env: { A_TOKEN: 'value-4' } })
  const record = read(temp, 'agent-latch-watch')
  expect(record).toContain('OPENAI_BASE_URL')
  expect(record).not.toContain('value-')
})

test('verify without watch is an error', async () => {
  const hub = await fakeGitHub({ 'README.md': '' })
  const run = await runAction(hub, hub.events.named('schedule'), { mode: 'verify' })
  expect(run).toMatchObject({ status: 1, verdict: 'error', reason: expect.stringContaining('mode watch') })
})

test('a damaged record fails', async () => {
  const job = await watched({ 'AGENTS.md': RULES })
  writeFileSync(join(job.temp, 'agent-latch-watch'), 'x')
  expect(await job.verify()).toMatchObject({ status: 1, verdict: 'fail' })
})

test('a forged record fools verify, but not the post step', async () => {
  const job = await watched({ 'AGENTS.md': RULES })
  const forger = await watched({ 'AGENTS.md': 'Changed.\n' })
  writeFiles(job.workspace, { 'AGENTS.md': 'Changed.\n' })
  writeFiles(job.temp, { 'agent-latch-watch': read(forger.temp, 'agent-latch-watch') })
  expect((await job.verify()).status).toBe(0)
  expect(await job.post()).toMatchObject({ status: 1, rules: ['drift/changed'] })

  writeFileSync(job.state.file, read(forger.state.file, ''))
  expect(await job.post()).toMatchObject({ status: 1, reason: expect.stringContaining('record') })
})
