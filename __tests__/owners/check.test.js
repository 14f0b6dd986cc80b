import { cliReport } from '../support/cli.js'
import { repository, scratch, writeFiles } from '../support/scratch.js'

const FILE = '.github/CODEOWNERS'
const AGENTS = { 'AGENTS.md': 'Use tabs.\n', 'my pkg/[id]/AGENTS.md': 'Use spaces.\n' }
const NESTED = 'my pkg/[id]/AGENTS.md'

const owners = ({ findings }) => findings.filter(({ rule }) => rule.startsWith('owners/'))
const summarise = (findings) =>
  findings.map(({ rule, severity, path, line }) => `${rule.slice(7)} ${severity} ${path}:${line}`)
const scan = (cwd) => owners(cliReport(['scan', '.'], { cwd }))
const pasted = (text, findings) => [text, ...findings.map(({ suggestion }) => suggestion ?? '')].join('\n')

describe('with no base', () => {
  const future = `future-uncovered low ${FILE}:1`
  test.each([
    ['everything is owned', '* @team', []],
    ['CRLF, a byte order mark and stray spaces', '\uFEFF *\t@team \r\n', []],
    ['no CODEOWNERS', null, ['uncovered medium AGENTS.md:1', `uncovered medium ${NESTED}:1`, future]],
    [
      'only the root file is owned',
      '/AGENTS.md @team',
      [`unprotected medium ${FILE}:1`, `uncovered medium ${NESTED}:1`, future],
    ],
    ['a later line has no owner', '* @team\n/my\\ pkg/', [`uncovered medium ${NESTED}:1`, future]],
    ['a later line names others', 'AGENTS.md @security\n* @team', [`overridden medium ${FILE}:2`]],
    ['a later line is more specific', '* @team\nAGENTS.md @security\n/AGENTS.md @lead', []],
    ['a folder with no agent file has no owner', '* @team\n/vendor/', [future]],
  ])('%s, and pasting the suggestions settles it', (_, text, expected) => {
    const folder = scratch({ ...AGENTS, [FILE]: text })
    const findings = scan(folder)
    expect(summarise(findings)).toEqual(expected)
    if (findings.length === 0) return

    writeFiles(folder, { [FILE]: pasted(text ?? '', findings) })
    expect(scan(folder)).toEqual([])
  })

  test('says why GitHub does not see an owner', () => {
    const findings = scan(
      scratch({ 'AGENTS.md': 'Use tabs.\n', [FILE]: '/.github/ @team\n[A]GENTS.md @team', CODEOWNERS: '* @team' }),
    )
    expect(summarise(findings)).toEqual([
      'uncovered medium AGENTS.md:1',
      future,
      `ignored low ${FILE}:2`,
      'ignored low CODEOWNERS:1',
    ])
    expect(findings[0].message).toContain(`CODEOWNERS gives it one, but GitHub reads only ${FILE}`)
  })

  test('a CODEOWNERS that GitHub would read first must have an owner too', () => {
    const [finding] = scan(scratch({ CODEOWNERS: '* @team\n/.github/CODEOWNERS' }))
    expect(finding.suggestion).toBe('/.github/CODEOWNERS @team')
  })
})

describe('in a change', () => {
  const diff = (repo) => owners(cliReport(['diff', 'main', 'HEAD'], { cwd: repo.folder }))
  const change = (base, changes) => {
    const repo = repository({ ...AGENTS, ...base })
    repo.git('switch', '--quiet', '--create', 'topic')
    repo.commit(changes)
    return repo
  }
  const ALL = { [FILE]: '* @team\n' }
  const EDIT = { 'AGENTS.md': 'Use tabs, always.\n' }

  test.each([
    ['an old gap', {}, { 'index.js': '' }, []],
    ['an edit to an owned file', ALL, EDIT, []],
    ['an edit to an unowned file', {}, EDIT, ['uncovered medium AGENTS.md:1']],
    ['an edit that brings its own owner', {}, { ...EDIT, ...ALL }, ['uncovered low AGENTS.md:1']],
    [
      'a first CODEOWNERS that does not own itself',
      {},
      { [FILE]: 'AGENTS.md @team' },
      [`unprotected medium ${FILE}:1`],
    ],
    ['an unrelated line', ALL, { [FILE]: '* @team\n/src/ @web\n/yarn.lock\n' }, []],
    [
      'moving the file',
      { CODEOWNERS: '/CODEOWNERS @team\nAGENTS.md @team' },
      { CODEOWNERS: null, [FILE]: '/.github/ @team\nAGENTS.md @team' },
      [],
    ],
    ['deleting the file', ALL, { [FILE]: null }, [`coverage-removed high ${FILE}:1`]],
    ['deleting a file with its line', { [FILE]: '* @team\n/AGENTS.md @lead' }, { ...ALL, 'AGENTS.md': null }, []],
    ['an invalid line', ALL, { [FILE]: '* @team\n!docs @team' }, [`ignored low ${FILE}:2`]],
    ['an old invalid line', { [FILE]: '!docs @team\n* @team' }, { [FILE]: '\n!docs @team\n* @team' }, []],
  ])('%s', (_, base, changes, expected) => {
    expect(summarise(diff(change(base, changes)))).toEqual(expected)
  })

  test.each([
    ['a line with no owner', ALL, '* @team\n/my\\ pkg/', `coverage-removed high ${FILE}:2`],
    [
      'a dropped line',
      { [FILE]: '/.github/ @team\nAGENTS.md @security' },
      '/.github/ @team',
      `coverage-removed high ${FILE}:1`,
    ],
    ['a line for a file that does not exist yet', ALL, '* @team\n/.codex/', `coverage-removed high ${FILE}:2`],
    [
      'a dropped line for such a file',
      { [FILE]: '/.github/ @team\n/app/.mcp.json @team' },
      '/.github/ @team',
      `coverage-removed high ${FILE}:1`,
    ],
    ['CODEOWNERS disowning itself', ALL, '* @team\nCODEOWNERS', `coverage-removed high ${FILE}:2`],
    ['a file that GitHub reads first', { CODEOWNERS: '* @team' }, '/src/ @web', `coverage-removed high ${FILE}:1`],
    ['a folder with no agent file', ALL, '* @team\n/vendor/', `coverage-removed medium ${FILE}:2`],
    ['other owners', ALL, '* @team\n*.md @writers', `overridden medium ${FILE}:2`],
  ])('%s takes coverage away, and the suggestion gives it back', (_, base, text, expected) => {
    const repo = change(base, { [FILE]: text })
    const losses = () => diff(repo).filter(({ rule }) => rule !== 'owners/ignored')
    const findings = losses()
    expect(summarise(findings)).toEqual([expected])

    repo.commit({ [FILE]: pasted(text, findings) })
    expect(losses()).toEqual([])
  })

  test('a branch that is behind is not blamed for owners added since', () => {
    const repo = change({}, EDIT)
    repo.git('switch', '--quiet', 'main')
    repo.commit(ALL)
    repo.git('switch', '--quiet', 'topic')
    expect(diff(repo)).toEqual([])
  })
})

test('line ends of CR alone are named as the cause', () => {
  const { findings } = cliReport(['scan'], {
    cwd: scratch({ 'AGENTS.md': '# Rules\n', CODEOWNERS: '# owners\r* @a\r' }),
  })
  expect(findings).toContainEqual(expect.objectContaining({ message: expect.stringContaining('carriage return') }))
})
