import fc from 'fast-check'
import { linesToPaste, patternFor } from '../../src/checks/owners/codeowners.ts'
import { parseCodeowners } from '../../src/checks/owners/codeowners.ts'

const ownersOf = (text, path) => parseCodeowners('CODEOWNERS', text).ownersOf(path)
const matches = (pattern, path) => ownersOf(`${pattern} @x`, path).length > 0
const RUNS = { seed: 1, numRuns: 1000 }

test.each([
  ['*', 'a/b/AGENTS.md', true],
  ['*.md', 'a/b/AGENTS.md', true],
  ['*', '.codex/config.toml', true],
  ['AGENTS.md', 'a/AGENTS.md', true],
  ['/AGENTS.md', 'a/AGENTS.md', false],
  ['agents.md', 'AGENTS.md', false],
  ['docs/*', 'docs/a.md', true],
  ['docs/*', 'docs/x/a.md', false],
  ['docs/*', 'x/docs/a.md', false],
  ['docs/a.md', 'x/docs/a.md', false],
  ['docs/', 'x/docs/y/a.md', true],
  ['docs/', 'docs', false],
  ['/docs/', 'docs/x/a.md', true],
  ['/docs', 'docs/x/a.md', true],
  ['/docs', 'docs2/a.md', false],
  ['docs/**', 'docs/x/a.md', true],
  ['docs/**', 'docs', false],
  ['/*', 'a/b', false],
  ['/*', 'a', true],
  ['/', 'a', false],
  ['**', 'a', true],
  ['**/logs', 'a/logs/b', true],
  ['a/**/b', 'a/b', true],
  ['a/**/b', 'a/x/y/b', true],
  ['a**b', 'a/b', false],
  ['f?o', 'foo', true],
  ['f?o', 'f/o', false],
  ['f?o', 'f😀o', true],
  ['a\\ b.md', 'a b.md', true],
  ['a\\*', 'ab', false],
  ['*.md', 'line\nbreak/a.md', true],
  ['!a', '!a', false],
  ['[ab].md', 'a.md', false],
  ['\\#a', '#a', false],
  ['/[id]/', '[id]/a', false],
  ['/\\[id\\]/', '[id]/a', true],
])('%s on %j: %s', (pattern, path, expected) => {
  expect(matches(pattern, path)).toBe(expected)
})

test.each([
  ['the last match wins', '* @x\n*.md @y @z', ['@y', '@z']],
  ['a line with no owner disowns', '/a/ @x\n/a/b', []],
  ['a comment ends the owners', '*.md @x #note @y', ['@x']],
  ['a commented line is nothing', '* @x\n  # * @y', ['@x']],
  ['a line with an invalid owner is skipped', '* @x\n* @y nobody', ['@x']],
  ['teams and addresses are owners', '*\t@org/team.one  dev@example.com ', ['@org/team.one', 'dev@example.com']],
  ['a file of 3 MB is not loaded', `* @x\n#${' '.repeat(3 * 1024 * 1024)}`, []],
])('%s', (_, text, owners) => {
  expect(ownersOf(text, 'a/b/c.md')).toEqual(owners)
})

/** The same rules the slow, obvious way. */
function asRegExp(pattern) {
  const body = pattern.replace(/^\/|\/$/g, '')
  const names = body.split('/')
  const inside = pattern.endsWith('/') || names.at(-1) === '**'
  const source = names.map((name) =>
    name === '**' ? '(?:/[^/]+)*' : `/${name.replaceAll('?', '[^/]').replaceAll('*', '[^/]*')}`,
  )
  const start = pattern.startsWith('/') || body.includes('/') ? '' : '(?:/[^/]+)*'
  return new RegExp(`^${start}${source.join('')}${inside ? '/.+' : names.at(-1) === '*' ? '' : '(?:/.+)?'}$`)
}

const word = (...units) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 4 })
const joined = (name) => fc.array(name, { minLength: 1, maxLength: 4 }).map((names) => names.join('/'))
const slash = fc.constantFrom('', '/')
const pattern = fc
  .tuple(slash, joined(fc.oneof(word('a', 'b', '*', '?'), fc.constantFrom('**', '*', 'a'))), slash)
  .map((parts) => parts.join(''))

test('many patterns at once agree with each one as a regular expression', () => {
  const property = fc.property(
    fc.array(pattern, { maxLength: 8 }),
    fc.array(joined(word('a', 'b'))),
    (patterns, paths) => {
      const file = parseCodeowners('CODEOWNERS', patterns.map((each) => `${each} @x`).join('\n'))
      for (const path of paths) {
        expect(file.matching(path).map((line) => line.pattern)).toEqual(
          patterns.filter((each) => asRegExp(each).test(`/${path}`)),
        )
      }
    },
  )
  fc.assert(property, RUNS)
})

test('a pasted line wins for its path, whatever the path and the lines above', () => {
  const odd = word('a', ' ', '\t', '\n', '\r', '*', '?', '[', ']', '\\', '#', '!', '@', 'é', '😀', '\u200B', '\u00A0')
  const property = fc.property(fc.array(pattern), joined(odd), (patterns, path) => {
    const pasted = linesToPaste([patternFor(path)], ['@new'])
    expect(pasted).not.toMatch(/[\n\r\t\u200B]/)
    expect(ownersOf([...patterns, pasted].join('\n'), path)).toEqual(['@new'])
    expect(ownersOf(pasted, `${path}a`)).toEqual([])
  })
  fc.assert(property, RUNS)
})

test('patterns that make a backtracking matcher hang are answered', () => {
  expect(matches(`${'*a'.repeat(100)}b`, 'a'.repeat(250))).toBe(false)
  expect(matches(`${'**/a/'.repeat(100)}b`, `${'a/'.repeat(250)}c`)).toBe(false)
})

test('10,000 paths against 5,000 lines stay within the limit on work', () => {
  const lines = Array.from(
    { length: 5000 },
    (_, n) => `${[`/pkg${n}/`, `*.ext${n}`, `**/name${n}/**`, `/pkg${n}/*.md`][n % 4]} @team${n}`,
  )
  const file = parseCodeowners('CODEOWNERS', lines.join('\n'))
  const owned = Array.from({ length: 10_000 }, (_, n) => `pkg${n}/src/AGENTS.md`).filter(
    (path) => file.ownersOf(path).length > 0,
  )
  expect(owned).toHaveLength(1250)
})
