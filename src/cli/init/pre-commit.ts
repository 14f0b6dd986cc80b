import { basename, dirname, resolve } from 'node:path'
import { LatchError } from '../../core/errors.ts'
import { isWithin, relativePath } from '../../core/paths.ts'
import { git, gitAnswer } from '../../disk/git.ts'
import { gitFolder, realPath } from '../../disk/locations.ts'
import { inStyleOf, planEditAt, type Plan } from './edit.ts'

/** The hooks folder may be committed, so this machine's path to the command is kept in the clone's git config. */
const CLI_CONFIG_KEY = 'agent-latch.cli'

const MARK = '# agent-latch:'
const LINES = `${MARK} stop staged changes to agent files unless ALLOW_AGENTS_MD=1.
if [ "\${ALLOW_AGENTS_MD:-}" != 1 ]; then
  if agent_latch=$(git config ${CLI_CONFIG_KEY}) && [ -f "$agent_latch" ]; then
    node "$agent_latch" pre-commit || exit
  else
    agent-latch pre-commit || exit
  fi
fi
`
const SHELL = /\b(?:ba|da|k|z)?sh\b/

export function rememberCli(root: string, cliPath: string): void {
  git(root, ['config', '--local', CLI_CONFIG_KEY, cliPath])
}

export function planPreCommit(root: string): Plan {
  if (!gitFolder(root)) throw new LatchError('--pre-commit needs a git repository. Run `git init` first.')
  const ask = (...options: string[]) => resolve(root, gitAnswer(root, ['rev-parse', ...options])!)
  const hooks = ask('--git-path', 'hooks')
  // Husky generates the folder `_`, whose scripts call the user's own one level up.
  const byHusky = basename(hooks) === '_' && basename(dirname(hooks)) === '.husky'
  const file = realPath(resolve(byHusky ? dirname(hooks) : hooks, 'pre-commit'))
  const path = isWithin(root, file) ? relativePath(root, file) : file
  const byHand = (why: string) => ({
    edits: [],
    todo: [`${path} ${why}, so it was left alone. Make it run \`agent-latch pre-commit\` and stop if that fails.`],
  })
  if (![root, realPath(ask('--git-common-dir'))].some((folder) => isWithin(folder, file))) {
    return byHand('lies outside this repository')
  }

  const edit = planEditAt(file, path, (text = '#!/bin/sh\n') => {
    if (text.includes(MARK)) return text
    // First, because an existing hook may end in `exec` or `exit`.
    const shebang = text.startsWith('#!') ? text.slice(0, text.indexOf('\n') + 1 || undefined) : ''
    const gap = shebang === '' || shebang.endsWith('\n') ? '' : '\n'
    return shebang + inStyleOf(text, gap + LINES) + text.slice(shebang.length)
  })
  const interpreter = edit.after.split('\n', 1)[0]!
  if (interpreter.startsWith('#!') && !SHELL.test(interpreter)) return byHand('is not a shell script')
  return { edits: [{ ...edit, mode: (edit.mode ?? 0o755) | 0o100 }], todo: [] }
}
