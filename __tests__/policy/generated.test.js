import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import Ajv from 'ajv'
import { parse } from 'yaml'
import { RULES } from '../../src/checks/rules.ts'
import { parsePolicy } from '../../src/policy/parse.ts'
import { PROJECT } from '../support/cli.js'

const read = (path) => readFileSync(join(PROJECT, path), 'utf8')

test('the rules page, the table of agents and the policy schema are current', () => {
  const args = ['--import', 'tsx', 'scripts/generate-docs.ts', '--check']
  expect(spawnSync(process.execPath, args, { cwd: PROJECT, encoding: 'utf8' })).toMatchObject({ status: 0, stderr: '' })
})

test('the schema and the parser accept the examples on the policy page', () => {
  const isValid = new Ajv().compile(JSON.parse(read('policy.schema.json')))
  const examples = Array.from(read('docs/policy.md').matchAll(/```yaml\n(.*?)```/gs), ([, text]) => text)
  expect(examples).not.toEqual([])
  for (const text of examples) {
    expect(isValid(parse(text))).toBe(true)
    expect(() => parsePolicy(text, 'example', RULES)).not.toThrow()
  }
  expect(isValid({ rules: { 'no/such-rule': 'off' } })).toBe(false)
})
