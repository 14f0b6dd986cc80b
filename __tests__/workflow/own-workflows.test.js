import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { PROJECT } from '../support/cli.js'
import { diffEach, scanEach, summarise } from './support.js'

const paths = ['examples', '.github/workflows'].flatMap((folder) =>
  readdirSync(join(PROJECT, folder))
    .filter((name) => name.endsWith('.yml'))
    .map((name) => `${folder}/${name}`),
)
const texts = paths.map((path) => readFileSync(join(PROJECT, path), 'utf8'))
const scanned = scanEach(texts)
const added = diffEach(texts.map((text) => [null, text]))

test.each(paths.map((path, index) => [path, index]))('%s raises nothing above low, in place or added', (_, index) => {
  expect(summarise([...scanned[index], ...added[index]].filter(({ severity }) => severity !== 'low'))).toEqual([])
})

test.each(['codex', 'claude'])('the %s example is recognised, and fails once it is cut loose from its gate', (name) => {
  const text = texts[paths.indexOf(`examples/${name}.yml`)]
  const [findings] = scanEach([text.replace(/needs\.\w+\.outputs\.agent-allowed == 'true'/, 'always()')])
  expect(summarise(findings)).toContain('gate-ignored high')
})
