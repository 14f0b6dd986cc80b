import fc from 'fast-check'
import { stringify } from 'yaml'
import { parseDotenv } from '../../src/formats/dotenv.ts'
import { parseFrontMatter } from '../../src/formats/front-matter.ts'
import { parseJson } from '../../src/formats/json.ts'
import { FormatError, get, toPlain } from '../../src/formats/node.ts'
import { parseStarlarkCalls } from '../../src/formats/starlark.ts'
import { parseToml } from '../../src/formats/toml.ts'
import { parseYaml } from '../../src/formats/yaml.ts'

const holds = (arbitrary, predicate) => fc.assert(fc.property(arbitrary, predicate), { seed: 1, numRuns: 200 })
const word = fc.stringMatching(/^[a-z_]{1,8}$/)
const { table } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(fc.string(), fc.integer(), fc.boolean()),
    fc.array(tie('value'), { maxLength: 3 }),
    tie('table'),
  ),
  table: fc.dictionary(word, tie('value'), { maxKeys: 4, noNullPrototype: true }),
}))

function toToml(value) {
  if (Array.isArray(value)) return `[${value.map(toToml).join(', ')}]`
  if (typeof value !== 'object') return JSON.stringify(value)
  return `{ ${Object.entries(value)
    .map(([key, inner]) => `${key} = ${toToml(inner)}`)
    .join(', ')} }`
}

test('JSON, YAML and TOML give the same model of the same data', () => {
  holds(table, (data) => {
    const nodes = [
      parseJson(JSON.stringify(data)),
      parseYaml(stringify(data)),
      get(parseToml(`a = ${toToml(data)}`), 'a'),
    ]
    expect(nodes.map(toPlain)).toEqual([data, data, data])
  })
})

test.each([
  parseJson,
  parseYaml,
  parseToml,
  parseDotenv,
  parseStarlarkCalls,
  (text) => parseFrontMatter(`---\n${text}\n---`, ['a']),
])('parser %# gives a node or a placed error for any text', (parse) => {
  const piece = fc.constantFrom(
    ...'{}[]()"\'\\,.=#&*!|>?-\n\r\t a1',
    ': ',
    'a: ',
    '<<',
    '//',
    '"""',
    '---',
    '!!set',
    '!!omap ',
    '&a ',
    '*a',
  )
  holds(fc.string({ unit: piece, maxLength: 20, size: 'max' }), (text) => {
    let outcome
    try {
      outcome = parse(text)
    } catch (error) {
      if (!(error instanceof FormatError)) throw error
      outcome = error
    }
    expect(outcome.line).toBeGreaterThan(0)
  })
})

test('a sloppy line never hides a field of the front matter', () => {
  holds(fc.tuple(fc.string(), fc.string()), ([above, below]) => {
    const text = `---\ndescription: ${above}\nallowed-tools: Bash\nglobs: ${below}\n---\n`
    expect(get(parseFrontMatter(text, ['allowed-tools']), 'allowed-tools')).toMatchObject({ value: 'Bash', line: 3 })
  })
})

test('a list in front matter is read as the YAML library reads it', () => {
  const dash = fc.constantFrom('  - ', '  - ', '  - ', '- ', '    - ', '  -  ', '\t- ', '  ')
  const item = fc.constantFrom('Read', 'Bash(git:*)', 'a, b ', 'true', 'a: b', 'a #b', '"a"', '1', '')
  holds(fc.array(fc.tuple(dash, item), { minLength: 1, maxLength: 3 }), (items) => {
    const field = `tools:\n${items.map((each) => each.join('')).join('\n')}`
    const outcome = (parse) => {
      try {
        return JSON.stringify(get(parse(), 'tools'), ['kind', 'line', 'items', 'value'])
      } catch {
        return 'refused'
      }
    }
    expect(outcome(() => parseFrontMatter(`---\n${field}\n---\n`, ['tools']))).toBe(outcome(() => parseYaml(field, 2)))
  })
})

test('YAML merges, and ordered maps, are expanded', () => {
  const data = toPlain(parseYaml('%YAML 1.1\n---\na: &a { b: 1, c: 1 }\nd: { <<: *a, c: 2 }\ne: !!omap [f: 1]'))
  expect(data).toMatchObject({ d: { b: 1, c: 2 }, e: [{ f: 1 }] })
})

test('a key named __proto__ is only a key', () => {
  expect(get(parseToml('[__proto__]\npolluted = 1'), '__proto__', 'polluted').value).toBe(1)
  expect({}.polluted).toBeUndefined()
})

test('every assignment of a dotenv file is kept', () => {
  const text = '# A=0\nexport A="1 # 2" # 3\n  A = 4 # 5\nB: \'6\'\n'
  expect(toPlain(parseDotenv(text))).toEqual({ A: ['1 # 2', '4'], B: ['6'] })
})
