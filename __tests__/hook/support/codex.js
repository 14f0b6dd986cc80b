import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { symlinkSync } from 'node:fs'
import { createServer } from 'node:http'
import { delimiter, join } from 'node:path'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import { CLI, PROJECT } from '../../support/cli.js'
import { cleanEnv, scratch } from '../../support/scratch.js'

const CODEX = join(PROJECT, '.cache/real-agents/node_modules/@openai/codex/bin/codex.js')
const DONE = { type: 'message', role: 'assistant', id: 'm1', content: [{ type: 'output_text', text: 'done' }] }

/** A PATH on which the built command line is `agent-latch`. */
export function installedPath() {
  const bin = scratch()
  symlinkSync(CLI, join(bin, 'agent-latch'))
  return bin + delimiter + process.env.PATH
}

/** The start of a command line whose program, and no other, sees `folder` as /etc. Linux only. */
export function withOwnEtc(folder) {
  return ['unshare', '--map-root-user', '--mount', 'sh', '-c', 'mount --bind "$0" /etc && exec "$@"', folder]
}

/** Gives `use` a way to start the real Codex, whose model is a loopback server that answers with `items` in turn. */
async function withCodex({ folder, config = '', items = [], env, etc }, use) {
  const requests = []
  const server = createServer(async (request, response) => {
    if (!request.url.endsWith('/v1/responses')) return response.writeHead(404).end()
    const item = items[requests.push(await text(request)) - 1] ?? DONE
    const events = [
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id: 'r1' } },
    ]
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${server.address().port}`
  const home = scratch({
    '.codex/config.toml': `model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
${config}
[analytics]
enabled = false
[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "MOCK_API_KEY"
[projects."${folder}"]
trust_level = "trusted"
`,
  })
  // The server is also the proxy, and refuses to be one: nothing that Codex tries leaves the machine.
  const offline = { HTTPS_PROXY: url, HTTP_PROXY: url, ALL_PROXY: url, NO_PROXY: '127.0.0.1' }
  const own = { HOME: home, CODEX_HOME: join(home, '.codex'), MOCK_API_KEY: 'dummy', PATH: installedPath() }
  const [program, ...lead] = [...(etc ? withOwnEtc(etc) : []), process.execPath, CODEX]
  const start = (args) =>
    spawn(program, [...lead, ...args], { cwd: folder, env: cleanEnv({ ...offline, ...own, ...env }) })
  try {
    return await use(start, requests)
  } finally {
    server.close()
    server.closeAllConnections()
  }
}

export function codexExec(options, args) {
  return withCodex(options, async (start, requests) => {
    const codex = start(['exec', ...args, 'go'])
    codex.stdin.end()
    const [stderr, , [status]] = await Promise.all([text(codex.stderr), text(codex.stdout), once(codex, 'exit')])
    return { status, stderr, requests }
  })
}

/** Asks Codex's app server one question. */
export function askCodex(options, method, params) {
  return withCodex(options, async (start) => {
    const codex = start(['app-server'])
    const send = (message) => codex.stdin.write(`${JSON.stringify(message)}\n`)
    let answer
    send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } })
    for await (const line of createInterface(codex.stdout)) {
      const message = JSON.parse(line)
      if (message.id === 1) send({ id: 2, method, params })
      if (message.id !== 2) continue
      answer = message.result ?? message
      codex.stdin.end()
    }
    return answer
  })
}
