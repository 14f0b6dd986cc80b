import { setTimeout as sleep } from 'node:timers/promises'

const REQUEST_TIMEOUT_MS = 30_000
const RATE_LIMIT_BUDGET_MS = 75_000
const RATE_LIMIT_ATTEMPTS = 3
const SECONDARY_LIMIT_WAIT_MS = 60_000

/**
 * Wraps `fetch` to time out, to fail on a body that was cut short, and to sit out short rate limits.
 * Octokit's throttling plugin would space every GraphQL call a second apart.
 */
export function patient(send: typeof fetch): typeof fetch {
  let deadline: number | undefined
  return async (url, options) => {
    for (let attempt = 1; ; attempt++) {
      const response = await send(url, { ...options, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) })
      const body = await response.clone().text()
      const wait = rateLimitWait(response, body)
      if (wait !== undefined) deadline ??= Date.now() + RATE_LIMIT_BUDGET_MS
      if (wait === undefined || attempt === RATE_LIMIT_ATTEMPTS || !(Date.now() + wait < deadline!)) return response
      await sleep(wait)
    }
  }
}

function rateLimitWait({ status, headers }: Response, body: string): number | undefined {
  const exhausted = headers.get('x-ratelimit-remaining') === '0'
  const limited =
    status === 429 ||
    (status === 403 && (exhausted || /rate limit/i.test(body))) ||
    (exhausted && body.includes('"RATE_LIMITED"'))
  if (!limited) return undefined
  if (headers.has('retry-after')) return Number(headers.get('retry-after')) * 1000
  if (!exhausted) return SECONDARY_LIMIT_WAIT_MS
  return Math.max(0, Number(headers.get('x-ratelimit-reset')) * 1000 - Date.now())
}
