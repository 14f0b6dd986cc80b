import js from '@eslint/js'
import regexp from 'eslint-plugin-regexp'
import { defineConfig } from 'eslint/config'
import globals from 'globals'
import typescript from 'typescript-eslint'
import { importsRule } from './scripts/lint-imports.js'

/** All that each folder of src/ may import. `..` stands for files outside src/. */
const ALLOWED = {
  core: 'node:path diff',
  formats: 'core jsonc-parser toml-eslint-parser yaml node:path node:stream node:zlib tar yauzl',
  shell: 'core unbash',
  disk: 'core node:child_process node:fs node:os node:path dataloader',
  agents: 'core formats shell disk node:path',
  secrets: 'core shell disk agents node:path',
  policy: 'core formats zod',
  commands: 'core formats shell disk agents secrets policy node:path',
  settings: 'core formats shell agents secrets commands node:path @actions/expressions',
  surface: 'core formats shell agents secrets policy commands settings node:buffer node:path',
  checks:
    'core formats shell disk agents secrets policy commands settings surface node:fs node:path @actions/expressions entities',
  engine: 'core formats shell agents policy commands settings surface checks node:path',
  trust: 'core policy checks engine markdown-it',
  opinion: 'core secrets checks engine trust',
  report: 'core agents secrets policy checks engine trust node:path node:url node:util .. sarif',
  github:
    'core policy settings surface checks engine trust report node:crypto node:http node:stream node:timers @actions/github @octokit/plugin-retry @octokit/rest dataloader diff node-fetch p-limit',
  drift:
    'core formats shell disk agents secrets policy commands settings surface checks engine trust node:buffer node:crypto node:fs node:path',
  action:
    'core disk secrets surface engine trust opinion report github drift node:fs node:os node:path @actions/core zod',
  cli: 'core formats shell disk agents secrets policy commands settings surface checks engine trust opinion report drift node:buffer node:child_process node:events node:fs node:os node:path node:tty node:util .. jsonc-parser',
  hook: 'core shell disk agents secrets policy commands settings surface checks drift node:child_process node:fs node:path node:vm',
  'launcher.ts': 'core cli hook node:fs',
}
const allowed = Object.fromEntries(Object.entries(ALLOWED).map(([folder, names]) => [folder, names.split(/\s+/)]))
const TOML = { name: 'toml-eslint-parser', importNames: ['getStaticTOMLValue'], message: 'It pollutes prototypes.' }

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
  {
    files: ['src/**/*.ts'],
    plugins: { layers: { rules: { imports: importsRule(allowed) } } },
    rules: { 'layers/imports': 'error', 'no-restricted-imports': ['error', { paths: [TOML] }] },
  },
)
