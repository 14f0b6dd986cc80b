// Times whole hook processes, interleaved with a bare Node and with cc-safety-net: node bench/hook.js [ROUNDS]
import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { project, toolCall } from '../__tests__/hook/support/hook.js'
import { CLI, cli, PROJECT } from '../__tests__/support/cli.js'
import { cleanEnv } from '../__tests__/support/scratch.js'

const ROUNDS = Number(process.argv[2] ?? 200)
const PEER = 'cc-safety-net@2.4.5'
const POLICY = `fail-on: high
paths: [docs/prompts/**]
rules: { owners/uncovered: high }
ignore:
  - { rule: content/remote-exec, path: docs/prompts/setup.md, reason: our own installer }
guard:
  write: [src/**, tests/**]
  network: [registry.npmjs.org]
`
const COMMANDS = [
  'npm test',
  'git status --short && git diff --stat',
  'rg -n "oldName" src | head -20',
  'sed -i s/oldName/newName/ src/app.js',
  'npm run build 2>&1 | tail -n 30',
]

function installPeer() {
  const folder = join(PROJECT, '.cache/hook-peer')
  const root = join(folder, 'node_modules/cc-safety-net')
  if (!existsSync(root))
    execFileSync('npm', ['install', '--prefix', folder, '--ignore-scripts', PEER], { stdio: 'inherit' })
  return join(root, JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).bin['cc-safety-net'])
}

const plain = project()
const withPolicy = project({ '.github/agent-latch.yml': POLICY })
const withBoth = project({ '.github/agent-latch.yml': POLICY })
const written = cli(['baseline', 'write'], { cwd: withBoth.folder, env: withBoth.env })
if (written.status !== 0) throw new Error(written.stderr)

const HOOK = [CLI, 'hook', 'claude']
const subjects = [
  { name: 'node -e 0', args: ['-e', '0'], where: plain },
  { name: 'agent-latch', args: HOOK, where: plain },
  { name: 'agent-latch, policy', args: HOOK, where: withPolicy },
  { name: 'agent-latch, policy and baseline', args: HOOK, where: withBoth },
  { name: PEER, args: [installPeer(), 'hook', '--claude-code'], where: plain },
].map((subject) => ({ ...subject, times: [] }))

for (let round = 0; round < ROUNDS; round++) {
  for (const { name, args, where, times } of subjects) {
    const input = JSON.stringify(toolCall(where.folder, 'Bash', { command: COMMANDS[round % COMMANDS.length] }))
    const start = performance.now()
    const { status, stderr } = spawnSync(process.execPath, args, { cwd: where.folder, env: cleanEnv(where.env), input })
    times.push(performance.now() - start)
    if (status !== 0) throw new Error(`${name} did not pass an ordinary command: ${stderr}`)
  }
}

const median = ({ times }) => times.toSorted((a, b) => a - b)[times.length >> 1]
console.log(
  `Node ${process.version}, median of ${ROUNDS} calls\n\n| process | ms | times bare Node |\n| --- | --- | --- |`,
)
for (const subject of subjects) {
  console.log(
    `| ${subject.name} | ${median(subject).toFixed(1)} | ${(median(subject) / median(subjects[0])).toFixed(2)} |`,
  )
}
