import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { check } from 'recheck'
import ts from 'typescript'
import { PROJECT } from '../support/cli.js'

const files = ['src/checks/content'].flatMap((folder) =>
  readdirSync(join(PROJECT, folder), { recursive: true })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => readFileSync(join(PROJECT, folder, name), 'utf8')),
)

function literalsIn(node) {
  return ts.isRegularExpressionLiteral(node) ? [node.text] : node.getChildren().flatMap(literalsIn)
}

const literals = files.flatMap((text) => literalsIn(ts.createSourceFile('a.ts', text, ts.ScriptTarget.Latest, true)))

test('no expression is put together at run time, out of this test’s sight', () => {
  expect(files.join('')).not.toContain('RegExp(')
})

// One with no repetition takes the same time at every position.
const repeating = [...new Set(literals)].filter((literal) => /[*+{]/.test(literal))

test.each(repeating)('%s takes linear time', async (literal) => {
  const end = literal.lastIndexOf('/')
  const limits = { timeout: null, maxIteration: 2, seedingTimeout: 100, randomSeed: 6 }
  const { status, attack, error } = await check(literal.slice(1, end), literal.slice(end + 1), limits)
  expect({ status, attack: attack?.pattern, error }).toEqual({ status: 'safe' })
})
