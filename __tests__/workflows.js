// Lints our workflows with actionlint and zizmor, then runs guard.yml end to end under act, in host mode.
// Needs those three and Node 24 on PATH: micromamba create -n latch -c conda-forge nodejs=24 act actionlint zizmor
import assert from 'node:assert/strict'
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { PROJECT } from './support/cli.js'
import { fakeGitHub } from './support/github/server.js'
import { BASE } from './support/judge.js'
import { cleanEnv, repository, scratch } from './support/scratch.js'

const read = (path) => readFileSync(join(PROJECT, path), 'utf8')
const filesIn = (folder, edit) =>
  readdirSync(join(PROJECT, folder)).map((name) => [name, edit(read(`${folder}/${name}`))])

function lint() {
  const pinned = (example) => example.replace(/OWNER(\/\S+)@REF/g, `example$1@${'a'.repeat(40)}`)
  const { folder } = repository({
    '.github/actionlint.yaml': read('.github/actionlint.yaml'),
    '.github/zizmor.yml': read('.github/zizmor.yml'),
    ...Object.fromEntries(
      filesIn('.github/workflows', String).map(([name, body]) => [`.github/workflows/${name}`, body]),
    ),
    ...Object.fromEntries(
      filesIn('examples', pinned).map(([name, body]) => [`.github/workflows/example-${name}`, body]),
    ),
  })
  const options = { cwd: folder, env: cleanEnv(), stdio: 'inherit' }
  execFileSync('actionlint', options)
  execFileSync('zizmor', ['--offline', '--quiet', '.'], options)
}

const CALLER = `on: pull_request
jobs:
  latch:
    uses: ./.github/workflows/guard.yml
    with:
      on-deny: skip
  agent:
    needs: latch
    if: needs.latch.outputs.agent-allowed == 'true'
    runs-on: ubuntu-latest
    steps:
      - run: echo "agent ran on $SHA with $CONTEXT"
        env:
          SHA: \${{ needs.latch.outputs.head-sha }}
          CONTEXT: \${{ needs.latch.outputs.context }}
`

// There is no network, so this stands in for actions/checkout. It serves only our repository at our commit.
const CHECKOUT = `inputs: { repository: {}, ref: {}, path: {}, sparse-checkout: {}, persist-credentials: {} }
runs:
  using: composite
  steps:
    - shell: bash
      run: |
        test "\${{ inputs.repository }}@\${{ inputs.ref }}" = example/agent-latch@own-commit
        mkdir -p "\${{ inputs.path }}"
        cp -r "${PROJECT}/action.yml" "${PROJECT}/\${{ inputs.sparse-checkout }}" "\${{ inputs.path }}"
`

async function act(hub, pull, guard) {
  const { folder, git } = repository({ '.github/workflows/caller.yml': CALLER, '.github/workflows/guard.yml': guard })
  git('remote', 'add', 'origin', `${hub.url}/${hub.name}.git`)
  const files = scratch({
    'event.json': JSON.stringify(hub.events.pull(pull).payload),
    'checkout/action.yml': CHECKOUT,
  })
  const env = {
    GITHUB_API_URL: hub.apiUrl,
    GITHUB_GRAPHQL_URL: hub.graphqlUrl,
    GITHUB_SERVER_URL: hub.url,
    GITHUB_REPOSITORY: hub.name,
  }
  const args = [
    ['pull_request', '--workflows', '.github/workflows/caller.yml', '--platform', 'ubuntu-latest=-self-hosted'],
    ['--eventpath', join(files, 'event.json'), '--actor', pull.author, '--secret', 'GITHUB_TOKEN=test-token'],
    ['--local-repository', `${/actions\/checkout@\w+/.exec(guard)[0]}=${join(files, 'checkout')}`],
    ['--action-offline-mode', '--no-cache-server', '--no-skip-checkout', '--container-daemon-socket', '-'],
    Object.entries(env).flatMap(([name, value]) => ['--env', `${name}=${value}`]),
  ]
  const child = spawn('act', args.flat(), { cwd: folder, env: cleanEnv({ ACT_DISABLE_VERSION_CHECK: '1' }) })
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')])
  return { status, log: stdout + stderr }
}

lint()

const hub = await fakeGitHub(BASE)
const shipped = read('.github/workflows/guard.yml')
// act has no job.workflow_repository or job.workflow_sha, so these are filled in as GitHub would.
const guard = shipped
  .replaceAll('job.workflow_repository', "'example/agent-latch'")
  .replaceAll('job.workflow_sha', "'own-commit'")

const trusted = hub.openPull({ author: 'maintainer', title: 'A distinctive title' })
const allowed = await act(hub, trusted, guard)
assert.equal(allowed.status, 0, allowed.log)
assert.match(allowed.log, new RegExp(`agent ran on ${trusted.sha} with .*A distinctive title`, 's'))

const denied = await act(hub, hub.openPull({ author: 'stranger' }), guard)
assert.equal(denied.status, 0, denied.log)
assert.match(denied.log, /stranger has no write access/)
assert.doesNotMatch(denied.log, /agent ran on/)

const requests = hub.requests.length
const blind = await act(hub, trusted, shipped)
assert.notEqual(blind.status, 0, blind.log)
assert.match(blind.log, /does not tell a reusable workflow its own commit/)
assert.doesNotMatch(blind.log, /agent ran on/)
assert.equal(hub.requests.length, requests)

console.log('The agent ran for a maintainer; not for a stranger, nor where the workflow cannot name its own commit.')
