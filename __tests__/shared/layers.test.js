import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Linter } from 'eslint'
import { importsRule } from '../../scripts/lint-imports.js'
import { PROJECT } from '../support/cli.js'

const ALLOWED = { core: ['node:path'], shell: ['core'] }

function problems(file, code) {
  const config = {
    files: ['**/*.ts'],
    plugins: { layers: { rules: { imports: importsRule(ALLOWED) } } },
    rules: { 'layers/imports': 'error' },
  }
  return new Linter({ cwd: PROJECT }).verify(code, config, join(PROJECT, 'src', file)).map(({ message }) => message)
}

test.each([
  ['shell/a.ts', "import '../core/text.ts'", []],
  ['core/a.ts', "import '../shell/marks.ts'", ['core may not import shell']],
  ['core/a.ts', "await import('node:fs')", ['core may not import node:fs']],
  ['unlisted/a.ts', "export * from '../core/text.ts'", ['unlisted may not import core']],
])('the linter on %s with %s', (file, code, expected) => {
  expect(problems(file, code)).toEqual(expected.map((text) => expect.stringContaining(text)))
})

test('the linter refuses a cycle between files, and a list that would allow one between folders', () => {
  expect(readFileSync(join(PROJECT, 'src/core/finding.ts'), 'utf8')).toContain("'./hash.ts'")
  expect(problems('core/hash.ts', "import './finding.ts'")).toEqual([expect.stringContaining('closes a cycle')])
  expect(() => importsRule({ ...ALLOWED, core: ['shell'] })).toThrow('comes after it')
})
