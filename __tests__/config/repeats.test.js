import { cliReport } from '../support/cli.js'
import { repository } from '../support/scratch.js'
import { CLAUDE, diffEach, scanEach, table, VSCODE } from './support.js'

const TABS = '"editor.tabSize":2,"editor.tabSize":2'
const FAULT = 'high config/unparsable'
const fontChange = (rest) => [1, 2].map((size) => `{${rest},"editor.fontSize":${size}}`)

describe('a change to a file with a repeated key', () => {
  table(diffEach, {
    'an old repeat': [VSCODE, ...fontChange(TABS), []],
    'an old repeat in a workspace': ['a.code-workspace', ...fontChange(`"settings":{${TABS}}`), []],
    'an old repeat of a map': [VSCODE, ...fontChange('"[go]":{"a":1,"a":2},"[go]":{}'), []],
    'one more copy': [VSCODE, `{${TABS}}`, `{${TABS},"editor.tabSize":2}`, FAULT],
    'a grant beside it': [VSCODE, `{${TABS}}`, `{${TABS},"chat.tools.autoApprove":true}`, 'high config/approval'],
    'a grant let out of a comment': [
      VSCODE,
      `{${TABS}/*,\n"chat.tools.autoApprove":true\n*/}`,
      `{${TABS},\n"chat.tools.autoApprove":true\n}`,
      'high config/approval',
    ],
    'an escaped key for agents': [VSCODE, ...fontChange('"chat.useHooks":true,"\\u0063hat.useHooks":true'), FAULT],
    'a hidden first copy': [VSCODE, ...fontChange('"cline":{"rules":"a"},"cline":{}'), FAULT],
    'a server’s key': [VSCODE, ...fontChange('"mcpServers":{"a":{"args":[],"args":[]}}'), FAULT],
    'a task’s key': ['.vscode/tasks.json', ...fontChange('"tasks":[{"command":"a","command":"b"}]'), FAULT],
    'an agent’s own file': [CLAUDE, ...fontChange(TABS), FAULT],
  })

  test('an old repeat does not make it an agent file', () => {
    const [before, after] = fontChange(TABS)
    const { folder, commit } = repository({ [VSCODE]: before })
    commit({ [VSCODE]: after })

    expect(cliReport(['diff', 'HEAD~', 'HEAD'], { cwd: folder }).agentFiles).toEqual([])
  })
})

describe('a repeated key with no base', () => {
  table(scanEach, {
    'for the editor': [VSCODE, `{${TABS}}`, ['low config/unparsable']],
    'for an agent': [VSCODE, '{"chat.tools.autoApprove":true,"chat.tools.autoApprove":false}', FAULT],
  })
})
