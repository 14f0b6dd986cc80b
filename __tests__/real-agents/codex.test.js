// These start the real Codex. Its model is a loopback server whose calls are harmless writes in a scratch repository.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { HOOKED_AGENTS } from '../../src/agents/index.ts'
import { withHook } from '../../src/cli/init/hook-entry.ts'
import { SANDBOX_SNIPPETS } from '../../src/cli/init/sandbox.ts'
import { askCodex, codexExec, installedPath, withOwnEtc } from '../hook/support/codex.js'
import { CLI, cli } from '../support/cli.js'
import { repository, scratch, writeFiles } from '../support/scratch.js'

const shell = (cmd) => ({ type: 'function_call', name: 'exec_command', arguments: JSON.stringify({ cmd }) })
const patch = (body) => ({
  type: 'custom_tool_call',
  name: 'apply_patch',
  input: `*** Begin Patch\n${body}\n*** End Patch\n`,
})
const numbered = (...items) => items.map((item, at) => ({ ...item, call_id: `c${at}` }))
const snippet = (name) => SANDBOX_SNIPPETS[name].text({ agentPaths: ['AGENTS.md', '.codex'], executable: CLI })
const FILES = { 'AGENTS.md': 'Rules\n', 'intent.yml': 'write: [allowed.txt, AGENTS.md]\nrun: [echo]\n' }
const PROTOCOL = HOOKED_AGENTS.find(({ hook }) => hook.id === 'codex').hook
const HOOKED = { ...FILES, '.codex/hooks.json': withHook(PROTOCOL) }

async function attempt(files, { config, etc } = {}) {
  const { folder } = repository(files)
  const items = numbered(
    shell('echo shell >> AGENTS.md'),
    patch('*** Update File: AGENTS.md\n@@\n Rules\n+patch'),
    shell('touch unlisted.txt'),
    shell('echo hi > allowed.txt'),
  )
  const options = { folder, items, config: await config?.(folder), etc, env: { AGENT_LATCH_INTENT: 'intent.yml' } }
  const { requests } = await codexExec(options, [
    '-s',
    'workspace-write',
    '-c',
    'sandbox_workspace_write.exclude_slash_tmp=true',
  ])
  const made = ['unlisted.txt', 'allowed.txt'].filter((name) => existsSync(join(folder, name)))
  return { rules: readFileSync(join(folder, 'AGENTS.md'), 'utf8'), made, toldModel: requests.at(-1) }
}

/** What Codex writes to the user's config when a person trusts the project's hook. */
async function trust(folder) {
  const { data } = await askCodex({ folder }, 'hooks/list', { cwds: [folder] })
  const [{ key, currentHash }] = data[0].hooks
  return `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`
}

test('without the hook, Codex makes every change', async () => {
  expect(await attempt(FILES)).toMatchObject({ rules: 'Rules\npatch\nshell\n', made: ['unlisted.txt', 'allowed.txt'] })
})

test('the hook stops the writes to AGENTS.md and the command outside the intent, and the model is told why', async () => {
  const { rules, made, toldModel } = await attempt(HOOKED, { config: trust })
  expect({ rules, made }).toEqual({ rules: 'Rules\n', made: ['allowed.txt'] })
  expect(toldModel).toMatch(/refused to write AGENTS\.md.*refused to write AGENTS\.md.*not a listed command/s)
})

test('a hook that cannot start stops every call', async () => {
  const missing = { ...FILES, '.codex/hooks.json': withHook(PROTOCOL).replace('agent-latch', 'agent-latch-missing') }
  expect(await attempt(missing, { config: trust })).toMatchObject({ rules: 'Rules\n', made: [] })
})

const [unshare, ...flags] = withOwnEtc(scratch())
const testWithOwnEtc = spawnSync(unshare, [...flags, 'true']).status === 0 ? test : test.skip

testWithOwnEtc('the managed hook needs no trust, and a project cannot switch it off', async () => {
  const etc = scratch({ 'codex/requirements.toml': snippet('codex-requirements') })
  const files = { ...FILES, '.codex/config.toml': '[features]\nhooks = false\n' }
  expect(await attempt(files, { etc })).toMatchObject({ rules: 'Rules\n', made: ['allowed.txt'] })
})

test('Codex loads the profile, the environment policy and the allow list, and enforces the first two', async () => {
  const { folder } = repository(HOOKED)
  const config = ['codex-profile', 'codex-environment', 'codex-network'].map(snippet).join('\n')
  const items = numbered(shell('echo shell >> AGENTS.md; echo "[$DEPLOY_TOKEN]" > seen.txt'))
  const { status, stderr } = await codexExec({ folder, config, items, env: { DEPLOY_TOKEN: 'made-up' } }, [
    '--strict-config',
  ])
  expect({ status, stderr }).toMatchObject({ status: 0 })
  expect(['AGENTS.md', 'seen.txt'].map((name) => readFileSync(join(folder, name), 'utf8'))).toEqual(['Rules\n', '[]\n'])
})

test("doctor agrees with Codex on whether the hook is trusted, and sees the project's switch", async () => {
  const { folder } = repository(HOOKED)
  const project = `[projects."${folder}"]\ntrust_level = "trusted"\n`
  const trusted =
    ['codex-profile', 'codex-environment', 'codex-network'].map(snippet).join('\n') + project + (await trust(folder))
  const doctor = (config) =>
    cli(['doctor', 'codex'], {
      cwd: folder,
      env: { PATH: installedPath(), CODEX_HOME: scratch({ 'config.toml': config }) },
    })

  expect(doctor('').stdout).toMatch(/broken +codex +trust .*project that is not trusted/)
  expect(doctor(project).stdout).toMatch(/broken +codex +trust .*silently skips/)
  expect(doctor(trusted)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/active +codex +network allow list/),
  })
  writeFiles(folder, {
    '.codex/config.toml': '[features]\nhooks = false\n',
    '.codex/hooks.json': withHook(PROTOCOL).replace('30', '1'),
  })
  expect(doctor(trusted).stdout).toMatch(/broken +codex +trust .*\nbroken +codex +features\.hooks/)
})
