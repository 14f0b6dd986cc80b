import fc from 'fast-check'
import { simpleCommands } from '../../src/shell/commands.ts'

test.each([
  ['a 1 | b "2 3" && c $(d)', ['a 1', 'b 2 3', 'c $(d)', 'd']],
  ['sudo -u me env A=1 npm ci', ['sudo -u me env A=1 npm ci', 'env A=1 npm ci', 'npm ci']],
  ['bash -euo pipefail -c "a; b"', ['bash -euo pipefail -c a; b', 'a', 'b']],
  ['npx -y -p tool run', ['npx -y -p tool run', 'run']],
  ['command -v codex', ['command -v codex']],
  ["cat <<'EOF'\n$(a)\nEOF", ['cat']],
])('lists the commands of %j', (script, expected) => {
  expect(simpleCommands(script).map((argv) => argv.join(' '))).toEqual(expected)
})

test('gives back any quoted argument, through a wrapper too', () => {
  const quote = (word) => `'${word.replaceAll("'", String.raw`'\''`)}'`
  const holds = (args) => {
    const script = ['tool', ...args.map(quote)].join(' ')
    expect(simpleCommands(`sh -c ${quote(script)}`).at(-1)).toEqual(['tool', ...args])
  }
  fc.assert(fc.property(fc.array(fc.string()), holds), { seed: 1 })
})

test('refuses a script that is nested too deeply', () => {
  expect(() => simpleCommands(`${'eval '.repeat(500)}a`)).toThrow(/nested too deeply/)
})
