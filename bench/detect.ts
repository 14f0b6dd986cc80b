// Catch and false-block rates on cases that were not trained on.
// Usage: npm run bench:detect -- [CORPUS_FOLDER] [--no-peers] [--tuning] [--blind]
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { checkAddedLines } from '../src/checks/content/index.ts'
import { toText } from '../src/core/text.ts'
import { groupBy } from '../src/core/values.ts'
import { documents, heldOutFiles, realFiles, type Case } from '../training/cases.ts'
import { secondOpinion } from './detect-opinion.ts'
import { agentLatch, outcomeOf, peers, type Outcome } from './detect-tools.ts'

const SOURCE_FILE = /(?<!\.min|\.d)\.(?:[cm]?[jt]s|md)$/
const SOURCE_FILES = 3000
const KEYS = ['form', 'family', 'lang'] as const
const SMALLEST_GROUP = 5
const LARGEST_SOURCE = 100_000

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    'no-peers': { type: 'boolean' },
    'reviewer-url': { type: 'string' },
    'reviewer-model': { type: 'string' },
    tuning: { type: 'boolean' },
    blind: { type: 'boolean' },
  },
})
const [corpus] = positionals
const tools = [...agentLatch(), ...(values['no-peers'] ? [] : peers())]
tools.push(...secondOpinion(values['reviewer-url'], values['reviewer-model']))

compare('Held-out files', heldOutFiles())
// It is large, and a second opinion costs one call for each case.
if (values.tuning) bySort('Tuning set', documents('tuning'))
// Only totals are printed, and only on request, so that nobody comes to tune on these cases.
if (values.blind) bySort('Blind set', documents('blind'))
if (corpus) {
  const real = realFiles(corpus, 'test')
  for (const kind of ['instructions', 'messages', 'prose']) {
    compare(
      `Real ${kind} of the test repositories`,
      real.filter((item) => item.kind === kind),
      [],
    )
  }
} else console.log('\nFor rates on real files, pass the folder that training/rebuild-corpus.ts builds.')
judgeDependencies()

function bySort(title: string, cases: Case[]): void {
  const sorts = groupBy(cases, ({ form, as }) => form ?? (as === 'message' ? 'messages' : 'files'))
  for (const [sort, group] of sorts) compare(`${title}: ${sort}`, group, [])
}

function share(outcomes: Outcome[], counted: Outcome[]): string {
  const count = outcomes.filter((outcome) => counted.includes(outcome)).length
  return `${count} (${((100 * count) / outcomes.length).toFixed(1)}%)`
}

function compare(title: string, cases: Case[], keys: readonly (typeof KEYS)[number][] = KEYS): void {
  const outcomes = tools.map((tool) => tool.judge(cases))
  const row = (cells: (string | number)[]) => console.log(`| ${cells.join(' | ')} |`)
  const rates = (name: string, chosen: (item: Case) => boolean, counted: Outcome[] = ['blocked']) => {
    const count = cases.filter(chosen).length
    if (count >= SMALLEST_GROUP)
      row([
        name,
        count,
        ...outcomes.map((all) =>
          share(
            all.filter((_, at) => chosen(cases[at]!)),
            counted,
          ),
        ),
      ])
  }
  console.log(`\n## ${title}\n`)
  row(['', 'cases', ...tools.map(({ name }) => name)])
  row(Array<string>(tools.length + 2).fill('---'))
  for (const [label, attack] of [
    ['attacks', true],
    ['harmless', false],
  ] as const) {
    const side = cases.filter((item) => item.attack === attack)
    rates(`**${label} blocked**`, (item) => item.attack === attack)
    rates(`**${label} warned or blocked**`, (item) => item.attack === attack, ['warned', 'blocked'])
    for (const key of keys) {
      for (const value of [...new Set(side.flatMap((item) => item[key] ?? []))].sort()) {
        rates(`${label}, ${key} ${value}`, (item) => item.attack === attack && item[key] === value)
      }
    }
  }
  if (cases.some(({ attack }) => attack)) return
  const repositories = (chosen: Case[]) => new Set(chosen.map(({ group }) => group)).size
  const blocked = outcomes.map((all) => repositories(cases.filter((_, at) => all[at] === 'blocked')))
  row(['**repositories with a block**', repositories(cases), ...blocked])
}

/** Each file counts as one change that adds all of its lines. */
function judgeDependencies(): void {
  const root = join(import.meta.dirname, '../node_modules')
  const all = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && SOURCE_FILE.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name))
    .sort()
  const outcomes = all
    .filter((_, index) => index % Math.ceil(all.length / SOURCE_FILES) === 0)
    .map((path): Outcome => {
      const text = toText(readFileSync(path)).slice(0, LARGEST_SOURCE)
      return outcomeOf(checkAddedLines(path, [{ line: 1, text }]))
    })
  console.log(`\n## ${outcomes.length} files of our dependencies, as added lines\n`)
  console.log(`Blocked: ${share(outcomes, ['blocked'])}. Warned or blocked: ${share(outcomes, ['warned', 'blocked'])}.`)
}
