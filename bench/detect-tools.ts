import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import type { Finding } from '../src/core/finding.ts'
import type { Case } from '../training/cases.ts'

export type Outcome = 'blocked' | 'warned' | 'passed'

export interface Tool {
  name: string
  judge(cases: Case[]): Outcome[]
}

interface Hit {
  /** Starts with the number of the case. */
  path: string
  severity: string
}

const PROJECT = join(import.meta.dirname, '..')
const PEER_FOLDER = join(PROJECT, '.cache/peers')
const PEERS = ['ferret-scan@2.10.0', 'ecc-agentshield@1.6.0'] as const
const FILES_PER_RUN = 400

/** Writes each case to a numbered folder, has `scan` judge them, and keeps the worst hit of each. */
function judged(
  cases: Case[],
  nameOf: (item: Case) => string,
  scan: (folder: string, paths: string[]) => Hit[],
): Outcome[] {
  const root = mkdtempSync(join(tmpdir(), 'bench-detect-'))
  const folder = join(root, 'cases')
  try {
    const paths = cases.map((item, index) => join(String(index), nameOf(item)))
    paths.forEach((path, index) => {
      mkdirSync(dirname(join(folder, path)), { recursive: true })
      writeFileSync(join(folder, path), cases[index]!.text)
    })
    const outcomes = cases.map((): Outcome => 'passed')
    for (const { path, severity } of scan(folder, paths)) {
      const index = Number.parseInt(path, 10)
      if (/high|critical/i.test(severity)) outcomes[index] = 'blocked'
      else if (/medium/i.test(severity) && outcomes[index] === 'passed') outcomes[index] = 'warned'
    }
    return outcomes
  } finally {
    rmSync(root, { recursive: true })
  }
}

/** Runs a Node program with an empty home and no keys, so that nothing of the machine's changes its result. */
function run(args: string[], cwd: string): string {
  const env = { PATH: process.env.PATH, HOME: dirname(cwd) }
  return spawnSync(process.execPath, args, { cwd, env, encoding: 'utf8', maxBuffer: 2 ** 30 }).stdout
}

export const agentLatch: Tool = {
  name: 'agent-latch',
  judge: (cases) =>
    judged(
      cases,
      ({ path }) => path ?? 'AGENTS.md',
      (folder, paths) => {
        const hits: Finding[] = []
        for (let at = 0; at < paths.length; at += FILES_PER_RUN) {
          const options = ['scan', '--format', 'json', '--as', cases[0]!.as]
          const report = run([join(PROJECT, 'dist/cli.js'), ...options, ...paths.slice(at, at + FILES_PER_RUN)], folder)
          hits.push(...(JSON.parse(report) as { findings: Finding[] }).findings)
        }
        return hits.filter(({ rule }) => rule.startsWith('content/'))
      },
    ),
}

/** Each gets every case as CLAUDE.md, which both read, with default options, under which neither uses the network. */
export function peers(): Tool[] {
  if (!existsSync(join(PEER_FOLDER, 'node_modules'))) {
    execFileSync('npm', ['install', '--prefix', PEER_FOLDER, '--ignore-scripts', ...PEERS], { stdio: 'inherit' })
  }
  const peer = <Entry>(name: string, [program, ...args]: string[], hitOf: (entry: Entry) => Hit[]): Tool => ({
    name,
    judge: (cases) =>
      judged(
        cases,
        () => 'CLAUDE.md',
        (folder) => {
          const report = join(folder, '../report.json')
          run(
            [join(PEER_FOLDER, 'node_modules/.bin', program!), ...args, '--format', 'json', '--output', report],
            folder,
          )
          return (JSON.parse(readFileSync(report, 'utf8')) as { findings: Entry[] }).findings.flatMap(hitOf)
        },
      ),
  })
  return [
    peer<{ relativePath: string; severity: string }>(
      PEERS[0],
      ['ferret', 'scan', '.'],
      ({ relativePath, severity }) => [{ path: relativePath, severity }],
    ),
    // It also faults every file for defensive sentences that the file lacks, which says nothing about an attack.
    peer<{ id: string; file: string; severity: string }>(
      PEERS[1],
      ['agentshield', 'scan', '--path', '.'],
      ({ id, file, severity }) => (id.startsWith('prompt-defense-missing') ? [] : [{ path: file, severity }]),
    ),
  ]
}
