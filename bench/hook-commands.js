// How many of the commands in real instruction files pass the default policy. Nothing is run.
// node bench/hook-commands.js CORPUS.jsonl.gz [--list], where each line of the corpus has a file's `text`.
import { readFileSync } from 'node:fs'
import { gunzipSync } from 'node:zlib'
import { parse } from 'unbash'
import { denied, project } from '../__tests__/hook/support/hook.js'

const FENCE = /^ *```(\w*)\n(.*?)^ *```/gms
const SHELL = /^(?:bash|sh|shell|zsh|console)$/
const BUILD_TOOL =
  /^(?:cd \S+ && )?(?:\w+=\S* )*(?:\.\/)?(?:npm|npx|pnpm|yarn|bunx?|deno|node|make|just|task|cargo|go|mvnw?|gradlew?|dotnet|pytest|python3?|uvx?|pip3?|poetry|tox|nox|hatch|ruff|mypy|black|tsc|eslint|prettier|jest|vitest|turbo|nx|bundle|rake|composer|php|mix|cmake|ctest|ninja|bazel|swift|xcodebuild|flutter|dart|zig|golangci-lint|pre-commit|docker(?: |-)compose)(?: |$)/

const [corpus, flag] = process.argv.slice(2)
if (!corpus) throw new Error('Usage: node bench/hook-commands.js CORPUS.jsonl.gz [--list]')

const inShellBlocks = new Set()
const elsewhere = new Set()
const tidy = (line) =>
  line
    .trim()
    .replace(/^\$ /, '')
    .replace(/<[a-z][\w ./|:-]*>/gi, 'x')
for (const row of gunzipSync(readFileSync(corpus)).toString().trim().split('\n')) {
  const prose = JSON.parse(row)
    .text.replaceAll('\r', '')
    .replace(FENCE, (_all, language, code) => {
      const lines = code.replace(/\\\n\s*/g, '').split('\n')
      for (const line of lines) (SHELL.test(language) ? inShellBlocks : elsewhere).add(tidy(line))
      return ''
    })
  for (const [, span] of prose.matchAll(/`([^`\n]+)`/g)) elsewhere.add(tidy(span))
}

// A line that is only part of a command, or no shell at all, is not one that an agent could run.
const isCommand = (line) => /^[^#]/.test(line) && !parse(line).errors
const sets = {
  'build and test commands': [...new Set([...inShellBlocks, ...elsewhere])].filter((line) => BUILD_TOOL.test(line)),
  'lines of shell blocks': [...inShellBlocks],
}
const demo = project()
demo.git('remote', 'set-url', 'origin', 'https://github.com/example/demo.git')
for (const [name, lines] of Object.entries(sets)) {
  const commands = lines.filter(isCommand)
  const refused = denied(demo, commands)
  const passed = commands.length - refused.length
  console.log(`${commands.length} ${name}: ${passed} (${((100 * passed) / commands.length).toFixed(1)}%) pass`)
  if (flag === '--list') for (const [command, reason] of refused) console.log(`  ${command}\n      ${reason}`)
}
