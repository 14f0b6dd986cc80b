import { Agent } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import { defaults } from '@actions/github/lib/utils'
import fetch, { AbortError, Response, type RequestInit } from 'node-fetch'
import pLimit from 'p-limit'

const REQUEST_TIMEOUT_MS = 30_000
const RATE_LIMIT_BUDGET_MS = 75_000
const RATE_LIMIT_ATTEMPTS = 3
const SECONDARY_LIMIT_WAIT_MS = 60_000
// GitHub's secondary limit is 100 requests at once.
const inTurn = pLimit(16)

// The Actions toolkit's HTTP agent is used only to tunnel through a proxy, as Node's own keeps connections alive.
const toolkitAgent = defaults.request?.agent as object | undefined
const agent = toolkitAgent instanceof Agent ? undefined : (toolkitAgent as Agent | undefined)

let deadline: number | undefined

/**
 * A `fetch` that times out, fails on a body that was cut short, and waits out short rate limits. Octokit's throttling
 * plugin is not used because it delays every GraphQL call, nor Node's own `fetch` because it is slow to load.
 */
export async function patientFetch(url: string, options: RequestInit): Promise<Response> {
  for (let attempt = 1; ; attempt++) {
    const [response, body] = await inTurn(async () => {
      const answer = await fetch(url, { ...options, agent, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) })
      return [answer, Buffer.from(await answer.arrayBuffer())] as const
    }).catch((error: unknown) => {
      // Octokit does not retry an abort.
      throw error instanceof AbortError ? new Error('no answer within 30 seconds') : error
    })
    const wait = rateLimitWait(response, body)
    if (wait !== undefined) deadline ??= Date.now() + RATE_LIMIT_BUDGET_MS
    if (wait === undefined || attempt === RATE_LIMIT_ATTEMPTS || !(Date.now() + wait < deadline!)) {
      return new Response(body, response)
    }
    await sleep(wait)
  }
}

function rateLimitWait({ status, headers }: Response, body: Buffer): number | undefined {
  const exhausted = headers.get('x-ratelimit-remaining') === '0'
  const limited =
    status === 429 ||
    (status === 403 && (exhausted || /rate limit/i.test(body.toString()))) ||
    (exhausted && body.includes('"RATE_LIMITED"'))
  if (!limited) return undefined
  if (headers.has('retry-after')) return Number(headers.get('retry-after')) * 1000
  if (!exhausted) return SECONDARY_LIMIT_WAIT_MS
  return Math.max(0, Number(headers.get('x-ratelimit-reset')) * 1000 - Date.now())
}
