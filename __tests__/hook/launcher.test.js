import { spawnSync } from 'node:child_process'
import { cpSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { CLI } from '../support/cli.js'
import { cleanEnv, scratch } from '../support/scratch.js'
import { project, toolCall } from './support/hook.js'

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
  return { ...demo, dist, run, hook }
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
