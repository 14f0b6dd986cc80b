import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { reasons } from '../hook/support/hook.js'
import { cliReport } from '../support/cli.js'
import { repository, writeFiles } from '../support/scratch.js'
import { BASE, CHANGE } from './stored/files.js'

const stored = (name) => join(import.meta.dirname, 'stored', name)
const { folder: cwd, commit } = repository(BASE)
commit(CHANGE)

test.each([[['scan']], [['diff', 'HEAD~']]])('the fingerprints of release 0.1.0 still match in %j', (command) => {
  const messages = (...options) =>
    cliReport([...command, ...options], { cwd }).findings.flatMap(({ rule, message }) =>
      /^(?:owners|surface)\//.test(rule) ? [] : message,
    )
  expect(messages().length).toBeGreaterThan(15)
  expect(messages('--config', stored('policy.yml'))).toEqual([])
})

test('a baseline of release 0.1.0 still holds, and still shows drift', () => {
  writeFiles(cwd, { '.github/agent-latch.sha256': readFileSync(stored('baseline.sha256')) })
  expect(cliReport(['baseline', 'check'], { cwd })).toMatchObject({ status: 0, findings: [] })
  expect(reasons({ folder: cwd }, ['ls'])).toEqual([undefined])

  writeFiles(cwd, { 'docs/style.md': 'Other\n' })
  expect(cliReport(['baseline', 'check'], { cwd }).findings).toMatchObject([{ rule: 'drift/changed' }])
})
