// Runs the tests in a copy of the project whose src/ counts what it runs, and reports the sum. The counters go into the
// bundles with the rest of the source, so this needs no source maps and leaves dist/ alone. Arguments go to Jest.
import { spawnSync } from 'node:child_process'
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import libCoverage from 'istanbul-lib-coverage'
import libInstrument from 'istanbul-lib-instrument'
import libReport from 'istanbul-lib-report'
import reports from 'istanbul-reports'

const temp = realpathSync(mkdtempSync(join(tmpdir(), 'agent-latch-coverage-')))
process.on('exit', () => rmSync(temp, { recursive: true, force: true }))
const [copy, counts] = [join(temp, 'project'), join(temp, 'counts')]

function copyProject() {
  const leftOut = ['.cache', '.git', 'coverage', 'dist', 'node_modules']
  for (const name of readdirSync('.').filter((entry) => !leftOut.includes(entry)))
    cpSync(name, join(copy, name), { recursive: true })
  symlinkSync(resolve('node_modules'), join(copy, 'node_modules'))
}

/** A module that saves the counters as a process or a test file ends. It holds the folder, as tests pass on no variables. */
function writeRecorder() {
  const file = join(copy, 'record-counts.js')
  mkdirSync(counts)
  writeFileSync(
    file,
    `import { writeFileSync } from 'node:fs'
    function save() {
      const hits = Object.values(globalThis.__coverage__ ?? {}).map(({ path, s, f, b }) => ({ path, s, f, b }))
      writeFileSync(${JSON.stringify(counts)} + '/' + process.pid + Math.random(), JSON.stringify(hits))
    }
    if (globalThis.afterAll && !globalThis.isRecording) afterAll(save)
    else if (!globalThis.isRecording) process.on('exit', save)
    globalThis.isRecording = true`,
  )
  return file
}

/** Returns the counters of every file, at zero, so that a file which nothing loads counts too. */
function instrument(recorder) {
  const coverage = libCoverage.createCoverageMap()
  const instrumenter = libInstrument.createInstrumenter({
    esModules: true,
    compact: false,
    parserPlugins: ['typescript', 'importAttributes'],
    generatorOpts: { importAttributesKeyword: 'with' },
    coverageGlobalScope: 'globalThis',
    coverageGlobalScopeFunc: false,
  })
  for (const name of readdirSync('src', { recursive: true }).filter((path) => /(?<!\.d)\.ts$/.test(path))) {
    const code = instrumenter.instrumentSync(readFileSync(join('src', name), 'utf8'), resolve('src', name))
    writeFileSync(join(copy, 'src', name), `${code}\nimport ${JSON.stringify(recorder)}\n`)
    coverage.addFileCoverage(instrumenter.lastFileCoverage())
  }
  return coverage
}

function addCounts(coverage) {
  for (const name of readdirSync(counts)) {
    for (const { path, s, f, b } of JSON.parse(readFileSync(join(counts, name), 'utf8'))) {
      const total = coverage.fileCoverageFor(path)
      for (const id in s) total.s[id] += s[id]
      for (const id in f) total.f[id] += f[id]
      for (const id in b) total.b[id] = total.b[id].map((hits, at) => hits + b[id][at])
    }
  }
}

copyProject()
const recorder = writeRecorder()
const coverageMap = instrument(recorder)
const { status } = spawnSync('npm', ['test', '--', ...process.argv.slice(2), `--setupFilesAfterEnv=${recorder}`], {
  cwd: copy,
  stdio: 'inherit',
})
addCounts(coverageMap)

rmSync('coverage', { recursive: true, force: true })
const context = libReport.createContext({ dir: 'coverage', coverageMap })
for (const format of ['lcov', 'text', 'text-summary']) reports.create(format, { skipFull: true }).execute(context)
process.exitCode = status ?? 1
