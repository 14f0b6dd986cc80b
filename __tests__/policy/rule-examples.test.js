import { execFileSync } from 'node:child_process'
import { EXAMPLES, START } from '../support/rule-examples.ts'
import { RULES } from '../../src/checks/rules.ts'
import { CLI, cliReport } from '../support/cli.js'
import { cleanEnv, repository } from '../support/scratch.js'

function commitCase({ folder, commit }, { files = {}, job, on, shell }) {
  if (shell) {
    const script = shell.replace(/^agent-latch /gm, `'${process.execPath}' '${CLI}' `)
    execFileSync('sh', ['-ec', script], { cwd: folder, env: cleanEnv(), stdio: 'pipe' })
  }
  const body = job?.replace(/^/gm, '    ')
  const workflow = job && { '.github/workflows/a.yml': `on: ${on}\njobs:\n  a:\n    runs-on: ubuntu-latest\n${body}` }
  return commit(
    Object.fromEntries(Object.entries({ ...files, ...workflow }).map(([path, text]) => [path, `${text}\n`])),
  )
}

function judge({ before, command }, change) {
  const project = repository(START)
  const base = before ? commitCase(project, before) : project.head()
  commitCase(project, change)
  const { verdict, findings } = cliReport(command?.split(' ') ?? ['diff', base], { cwd: project.folder })
  return { verdict, rules: findings.map(({ rule }) => rule) }
}

test('every rule has an example, and every example a rule', () => {
  expect(Object.keys(EXAMPLES).sort()).toEqual([...RULES.keys()].sort())
})

test.each(Object.entries(EXAMPLES).filter(([, example]) => typeof example !== 'string'))(
  '%s reports its bad example, and its good one passes without it',
  (rule, example) => {
    expect(judge(example, example.bad).rules).toContain(rule)
    expect(judge(example, example.good)).toEqual({ verdict: 'pass', rules: expect.not.arrayContaining([rule]) })
  },
)
