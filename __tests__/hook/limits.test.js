import { writeFiles } from '../support/scratch.js'
import { denied, missed, project, reasons } from './support/hook.js'

const POLICY = '.github/agent-latch.yml'

describe("the policy's guard", () => {
  const demo = project({
    [POLICY]: `guard:
  write: [src/**, "*.md", /opt/cache]
  run: [npm test, npm ci, git status, uv run pytest, touch, curl, xargs]
  network: [api.example.com, "*.cdn.example.com"]
`,
    'src/link': { symlink: '../build' },
  })

  test('passes what it lists', () => {
    const commands = [
      'npm test -- --watch && git status',
      'cd src && CI=1 timeout 60 npm  "test"',
      'bash -lc "npm ci"',
      'uv run pytest -q -o log_cli=true 2>/dev/null',
      'touch src/a/b.js README.md /opt/cache/x',
      'curl https://API.example.com:8443/x https://a.cdn.example.com',
    ]
    expect(denied(demo, commands)).toEqual([])
  })

  test.each([
    [
      'guard.run',
      [
        'npm testing',
        'npm test; id',
        'npm test $(id)',
        './npm test',
        './env npm test',
        'uv run id',
        'sudo npm test',
        'git status | xargs id',
        'pytest',
      ],
    ],
    [
      'guard.write',
      [
        'touch build/x',
        'touch src/../x',
        'touch src/link/x',
        'touch /tmp/x',
        'npm test -- --output build/x.json',
        'npm test > out.log',
        'touch src/AGENTS.md',
      ],
    ],
    [
      'guard.network',
      ['curl https://pypi.org', 'curl cdn.example.com', ['WebFetch', { url: 'https://docs.python.org' }]],
    ],
  ])('denies the rest, and names %s', (key, calls) => {
    expect(missed(demo, calls, new RegExp(key))).toEqual([])
  })
})

test('an empty list allows nothing', () => {
  const demo = project({ [POLICY]: 'guard: { write: [], network: [] }' })
  expect(missed(demo, ['touch src/a', 'curl localhost', 'npm ci', 'git push'], /guard\.(write|network)/)).toEqual([])
})

test.each([
  ['CRLF and a byte order mark', '\uFEFFguard:\r\n  run:\r\n    - ls  \r\n'],
  ['an anchor and a folded scalar', 'paths: &none []\nguard:\n  write: *none\n  run:\n    - >-\n      ls\n'],
])('reads a policy with %s', (_name, text) => {
  expect(reasons(project({ [POLICY]: text }), ['ls', 'pwd'])).toEqual([undefined, expect.stringContaining('guard.run')])
})

test.each([
  ['guard:\n  wirte: [src/**]\n', /line 2: unknown key "wirte"/],
  ['guard: [', /agent-latch.yml, line 1/],
  ['rules: { no/such-rule: high }', /no\/such-rule/],
  [{ symlink: 'missing.yml' }, /Cannot read .github\/agent-latch.yml/],
])('a broken policy denies every call: %j', (text, reason) => {
  expect(missed(project({ [POLICY]: text }), ['ls', ['Read', { file_path: 'README.md' }]], reason)).toEqual([])
})

describe('an intent', () => {
  const demo = project({
    [POLICY]: 'guard: { write: [src/**, docs/**], network: [api.example.com, b.example.com, registry.npmjs.org] }',
  })
  writeFiles(demo.folder, {
    'src/intent.yml': `write: [src/**, build/**]
run: [npm test, npm install, npx, cat, echo, curl, node, export, CI=1 npm test, mcp__github__get_issue]
network: [api.example.com, evil.example.com]
`,
    'intent.json': '{\n  "write": [],\n  "run": ["ls"]\n}',
  })
  const sealed = ['--intent', 'src/intent.yml']

  test('passes the task', () => {
    const calls = [
      'npm test',
      'CI=1 npm test',
      'npm install lodash',
      'npx jest',
      'f=src/a.js; echo x > $f',
      'curl https://api.example.com',
      ['mcp__github__get_issue', {}],
      ['Read', { file_path: 'README.md' }],
    ]
    expect(denied(demo, calls, sealed)).toEqual([])
  })

  test('denies what it does not list and what cannot be resolved', () => {
    const calls = [
      'ls',
      'echo x > docs/a.md',
      'curl https://b.example.com',
      'NODE_OPTIONS=--inspect npm test',
      'env A=1 npm test',
      'A=1 bash -c "npm test"',
      'export A=1; npm test',
      'PATH=src; npm test',
      'echo x > src/$UNSET',
      'cat $UNSET',
      '$UNSET npm test',
      'cd /tmp && npm test',
      'node -e 1',
      'npm install left-pad',
      'npx cowsay',
      ['mcp__github__get_issues', {}],
      ['WebSearch', { query: 'x' }],
    ]
    expect(missed(demo, calls, /src\/intent\.yml/, sealed)).toEqual([])
  })

  test('never widens the policy, and cannot be rewritten', () => {
    const calls = ['echo x > build/a', 'curl https://evil.example.com', 'echo x > src/intent.yml']
    expect(missed(demo, calls, /agent-latch\.yml|own files/, sealed)).toEqual([])
  })

  test('may be JSON, and named by a variable', () => {
    const where = { ...demo, env: { ...demo.env, AGENT_LATCH_INTENT: 'intent.json' } }
    expect(reasons(where, ['ls', 'ls > src/a.txt'])).toEqual([
      undefined,
      expect.stringContaining('`write` in intent.json'),
    ])
  })

  test('denies every call if it is missing or broken', () => {
    expect(missed(demo, ['ls'], /Cannot read gone.yml/, ['--intent', 'gone.yml'])).toEqual([])
    expect(missed(demo, ['ls'], /unknown key "guard"/, ['--intent', POLICY])).toEqual([])
  })
})
