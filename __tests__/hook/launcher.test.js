import { spawnSync } from 'node:child_process'
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { CLI } from '../support/cli.js'
import { cleanEnv, repository, scratch } from '../support/scratch.js'
import { missed, project, toolCall } from './support/hook.js'

/** A project with its own copy of the bundles. */
function installed() {
  const demo = project()
  const dist = scratch()
  cpSync(dirname(CLI), dist, { recursive: true })
  const run = (args, input, env) =>
    spawnSync(process.execPath, [join(dist, 'cli.js'), ...args], {
      cwd: demo.folder,
      env: cleanEnv({ ...demo.env, ...env }),
      input,
      encoding: 'utf8',
    })
  const hook = (command, env) =>
    run(['hook', 'claude'], JSON.stringify(toolCall(demo.folder, 'Bash', { command })), env)
  const cache = join(demo.home, '.local/state/agent-latch/code')
  return { ...demo, dist, run, hook, cache, cached: () => readdirSync(cache).map((name) => join(cache, name)) }
}

test.each([
  ['hook.js', undefined],
  ['hook.js', 'not JavaScript'],
  ['hook.js', ''],
  ['hook-shell.js', undefined],
])('denies with a reason when %s is replaced by %p', (name, text) => {
  const { dist, hook } = installed()
  if (text === undefined) rmSync(join(dist, name))
  else writeFileSync(join(dist, name), text)
  expect(hook('touch a')).toMatchObject({ status: 2, stderr: expect.stringMatching(/^agent-latch could not/) })
})

test('another command that cannot load exits 2', () => {
  const { dist, run } = installed()
  rmSync(join(dist, 'commands.js'))
  expect(run(['scan'])).toMatchObject({ status: 2, stderr: expect.stringContaining('commands.js') })
})

test('keeps compiled code for the user alone, and the agent cannot write there', () => {
  const demo = installed()
  demo.hook('touch a')
  expect(demo.cached().map((file) => statSync(file).mode & 0o777)).toEqual([0o600, 0o600, 0o600])
  expect([demo.hook('touch a').status, demo.hook('rm AGENTS.md').status]).toEqual([0, 2])

  const open = project({ '.github/agent-latch.yml': 'guard: { write: [/] }' })
  open.env.XDG_STATE_HOME = scratch()
  const writes = ['touch ~/.local/state/agent-latch/code/a', 'touch $XDG_STATE_HOME/agent-latch/code/a']
  expect(missed(open, writes, /global config|own files/)).toEqual([])
})

test('replaces a cache that is cut short or is something else', () => {
  const { hook, cached } = installed()
  hook('rm AGENTS.md')
  const [first, second] = cached()
  writeFileSync(first, readFileSync(first).subarray(0, 1000))
  writeFileSync(second, 'something else')
  expect(hook('rm AGENTS.md').stderr).toContain('agent file')
  for (const file of cached()) expect(statSync(file).size).toBeGreaterThan(1000)
})

test('does not run the cached code of a bundle that has changed', () => {
  const { dist, hook } = installed()
  hook('rm AGENTS.md')
  const bundle = join(dist, 'hook.js')
  writeFileSync(bundle, readFileSync(bundle, 'utf8').replaceAll('refused to', 'REFUSED TO'))
  expect(hook('rm AGENTS.md').stderr).toContain('REFUSED TO')
})

test('keeps no cache in the workspace, in another checkout or where it cannot write', () => {
  const { folder, home, hook } = installed()
  const link = join(scratch({ link: { symlink: folder } }), 'link')
  for (const state of [folder, link, '.', repository().folder, join(home, '.bashrc')]) {
    expect(hook('npm test', { XDG_STATE_HOME: state })).toMatchObject({ status: 0, stderr: '' })
    expect([state, folder].filter((each) => each !== '.' && existsSync(join(each, 'agent-latch')))).toEqual([])
  }
})
