import { cliReport } from '../support/cli.js'
import { repository } from '../support/scratch.js'
import { diffEach, table, textOf } from './support.js'

const PATH = '.devcontainer/devcontainer.json'
const rows = (wanted, commands) =>
  Object.fromEntries(commands.map((command) => [command, [PATH, {}, { postCreateCommand: command }, wanted]]))

describe('a new dev container command', () => {
  table(diffEach, {
    ...rows(['low config/auto-task'], ['npm ci', 'pip install -r requirements.txt', 'npm ci && make setup']),
    ...rows('high config/auto-task', [
      'npm ci && ./x.sh',
      'npm ci\nsh x',
      'npm ci | sh',
      'npm install $(id)',
      'npm install someone/repo',
      'npm install -g @openai/codex',
      'pip install https://example.com/a.whl',
      'make SHELL=./x setup',
    ]),
  })
})

test('a dev container’s command is an agent setting, and what it runs is no agent file', () => {
  const { folder, commit } = repository({
    [PATH]: textOf({ postCreateCommand: 'make setup' }),
    Makefile: 'setup:\n\techo a\n',
  })
  commit({ [PATH]: textOf({ postCreateCommand: 'make setup && npm ci' }), Makefile: 'setup:\n\techo b\n' })

  const { agentFiles } = cliReport(['diff', 'HEAD~', 'HEAD'], { cwd: folder })

  expect(agentFiles.map(({ path }) => path)).toEqual([PATH])
})
