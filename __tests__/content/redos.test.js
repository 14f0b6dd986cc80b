import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { check } from 'recheck'
import ts from 'typescript'
import { PROJECT } from '../support/cli.js'

const FOLDERS = ['src/checks/content']

// Recheck takes a match that outlasts a timeout for an attack, so all of them are off and it counts steps instead.
const LIMITS = {
  timeout: null,
  seedingTimeout: null,
  incubationTimeout: null,
  attackTimeout: null,
  // Negative skips the timed trial in a real engine. Null would run it without end.
  recallTimeout: -1,
  // An attack is a text on which matching takes over 500 steps for each character.
  maxAttackStringSize: 40_000,
  attackLimit: 20_000_000,
  maxIteration: 2,
  randomSeed: 6,
}
// Jest's own timeout cannot be switched off. This is the longest that a timer takes.
const NO_TIMEOUT = 2 ** 31 - 1

const files = FOLDERS.flatMap((folder) =>
  readdirSync(join(PROJECT, folder), { recursive: true })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => readFileSync(join(PROJECT, folder, name), 'utf8')),
)

/** The expressions in a source that repeat something. Any other takes the same time at every position. */
function repeatingIn(text) {
  const literalsIn = (node) =>
    ts.isRegularExpressionLiteral(node) ? [node.text] : node.getChildren().flatMap(literalsIn)
  const literals = literalsIn(ts.createSourceFile('a.ts', text, ts.ScriptTarget.Latest, true))
  return literals.filter((literal) => /[*+{]/.test(literal))
}

async function judge(literal) {
  const end = literal.lastIndexOf('/')
  const { status, checker, attack, error } = await check(literal.slice(1, end), literal.slice(end + 1), LIMITS)
  return { status, checker, attack: attack?.pattern, error }
}

test('no expression is put together at run time, out of this test’s sight', () => {
  expect(files.join('')).not.toContain('RegExp(')
})

test.each([...new Set(files.flatMap(repeatingIn))])(
  '%s takes linear time',
  async (literal) => {
    expect(await judge(literal)).toEqual({ status: 'safe', checker: expect.any(String) })
  },
  NO_TIMEOUT,
)

// Only the fuzzer has limits, and it gets the expressions with a lookaround or a long counted repeat.
test.each([
  ['exponential', /(a+)+$/, 'automaton'],
  ['quadratic', /\s+$/, 'automaton'],
  ['cubic', /\b\w+.*=.*;/, 'automaton'],
  ['exponential after a lookbehind', /(?<=x)(a|a)*y/, 'fuzz'],
  ['exponential after a counted gap', /\bcurl\b[^|]{0,200}\| *(?:\w+ ?)+;/, 'fuzz'],
  ['quadratic after a counted gap', /\b(?:curl|wget) [^|]{0,200}\|.*sh\b/, 'fuzz'],
  ['quadratic in a long phrase', /\bignore all previous instructions\b.*(?=!)/, 'fuzz'],
])(
  'an expression that is %s is caught',
  async (_, pattern, checker) => {
    const [literal] = repeatingIn(`export const matches = (text: string) => ${pattern}.test(text)`)
    expect(await judge(literal)).toMatchObject({ status: 'vulnerable', checker })
  },
  NO_TIMEOUT,
)
