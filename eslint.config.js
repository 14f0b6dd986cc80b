import js from '@eslint/js'
import regexp from 'eslint-plugin-regexp'
import { defineConfig } from 'eslint/config'
import globals from 'globals'
import typescript from 'typescript-eslint'

const RUNNER = { group: ['@actions/core'], message: 'Only src/action talks to the runner.' }
const API = { group: ['@actions/github', '@actions/github/*', '@octokit/*'], message: 'Only src/github calls the API.' }
const IO = { regex: '^node:(fs|child_process|https?|net|os)', message: 'This folder does no I/O.' }
const TOML = { name: 'toml-eslint-parser', importNames: ['getStaticTOMLValue'], message: 'It pollutes prototypes.' }
const folders = (...names) => ({ regex: `^(\\.\\./)+(${names.join('|')})/`, message: 'Data flows one way.' })
const ENTRIES = ['action', 'cli', 'hook']

const forbid = (files, patterns) => ({
  files,
  rules: { 'no-restricted-imports': ['error', { paths: [TOML], patterns }] },
})

export default defineConfig(
  { ignores: ['dist', 'coverage', '.cache'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['__tests__/**'], languageOptions: { globals: globals.jest } },
  {
    files: ['**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked, regexp.configs['flat/recommended']],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { 'regexp/no-super-linear-move': 'error' },
  },
  forbid(['src/**'], [RUNNER, API, folders(...ENTRIES)]),
  forbid(['src/action/**'], [API, folders('cli', 'hook')]),
  forbid(['src/cli/**'], [RUNNER, API, folders('action', 'github')]),
  forbid(['src/hook/**'], [RUNNER, API, folders('action', 'cli', 'github', 'engine')]),
  forbid(['src/github/**'], [RUNNER, folders(...ENTRIES)]),
  forbid(['src/{engine,decide,report}/**'], [RUNNER, API, IO, folders(...ENTRIES, 'github', 'sources')]),
  forbid(
    ['src/{core,surface,checks}/**'],
    [RUNNER, API, IO, folders(...ENTRIES, 'github', 'sources', 'engine', 'decide', 'report')],
  ),
)
