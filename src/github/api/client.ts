import type { Readable } from 'node:stream'
import { json } from 'node:stream/consumers'
import { defaults, getOctokitOptions } from '@actions/github/lib/utils'
import { retry } from '@octokit/plugin-retry'
import { Octokit } from '@octokit/rest'
import { LatchError, messageOf } from '../../core/errors.ts'
import { patientFetch } from './transport.ts'

/** A client bound to one repository. */
export interface Api {
  octokit: Octokit
  repo: { owner: string; repo: string }
}

export class ApiError extends LatchError {
  constructor(
    message: string,
    /** Set only when GitHub really answered "no", so that an outage is never read as an absence. */
    readonly refusal?: 'forbidden' | 'missing',
    /** GitHub gave up on the work, as it does when asked for too much at once. */
    readonly gaveUp = false,
  ) {
    super(message)
  }
}

const silent = () => undefined

/** Octokit's parser, which looks for very large numbers, is many times slower. These long answers hold none. */
function plainJson({ hook }: Pick<Octokit, 'hook'>): void {
  hook.wrap('request', async (request, options) => {
    if (!/\/graphql$|\/git\/trees\//.test(options.url)) return request(options)
    options.request = { ...options.request, parseSuccessResponseBody: false }
    const response = await request(options)
    return { ...response, data: await json(response.data as Readable).catch(() => '') }
  })
}

/** `input` names the token in errors. */
export function connect(token: string, repository: string, input = 'github-token'): Api {
  const [, owner, repo] = /^([\w.-]+)\/([\w.-]+)$/.exec(repository) ?? []
  if (!owner || !repo) throw new LatchError(`"${repository}" is not a repository. Write it as owner/name.`)
  const octokit = new (Octokit.plugin(plainJson, retry))({
    ...getOctokitOptions(token, { baseUrl: defaults.baseUrl, userAgent: 'agent-latch' }),
    request: { fetch: patientFetch },
    retry: { retryAfterBaseValue: 200, doNotRetry: [400, 401, 403, 404, 409, 410, 422, 429, 451] },
    log: { debug: silent, info: silent, warn: silent, error: silent },
  })
  octokit.hook.wrap('request', async (request, options) => {
    const route = `${options.method} ${new URL(octokit.request.endpoint.parse(options).url).pathname}`
    // A later version leaves out a pull request's merge commit.
    options.headers['x-github-api-version'] = '2022-11-28'
    try {
      const response = await request(options)
      // Octokit hands a garbled body on as a string, which its paging would take for an empty list.
      if (options.method === 'GET' && typeof response.data !== 'object') throw new Error('the answer was not JSON')
      return response
    } catch (error) {
      throw explain(error, route, input)
    }
  })
  return { octokit, repo: { owner, repo } }
}

/** Resolves to undefined where GitHub refuses in one of the given ways. Any other failure is thrown. */
export function unless<Result>(refusals: ApiError['refusal'][], request: Promise<Result>): Promise<Result | undefined> {
  return request.catch((error: unknown) => {
    if (error instanceof ApiError && error.refusal && refusals.includes(error.refusal)) return undefined
    throw error
  })
}

export const gaveUp = (error: unknown) => error instanceof ApiError && error.gaveUp

export const unlessHidden = <Result>(request: Promise<Result>) => unless(['forbidden', 'missing'], request)

const PERMISSIONS: [route: RegExp, permission: string][] = [
  [/^POST .*\/rerun$/, 'actions: write'],
  [/\/actions\/runs/, 'actions: read'],
  [/\/issues\/(?:\d+\/)?comments/, 'pull-requests: write'],
  [/\/issues(?:\/\d+)?$/, 'issues: write'],
  [/\/pulls(?:\/\d+)?$/, 'pull-requests: read'],
  [/\/collaborators\//, 'metadata: read'],
  [/\/repos\//, 'contents: read'],
]

export const adviceToGrant = (permission: string) => `Check that the token has the permission "${permission}".`

function explain(error: unknown, route: string, input: string): ApiError {
  const { status, response } = error as { status?: number; response?: { headers: Record<string, string> } }
  const cause = messageOf(error).split(' - https://')[0]!.slice(0, 200)
  const failure = `GitHub ${response ? `answered ${status} to` : 'did not answer'} ${route}: ${cause}.`
  if (status === 401) return new ApiError(`${failure} The ${input} is wrong or has expired.`)
  const isLimited = response?.headers['x-ratelimit-remaining'] === '0' || /rate limit/i.test(cause)
  if (status === 429 || (status === 403 && isLimited)) {
    return new ApiError(`${failure} The token's rate limit is used up; re-run the job later.`)
  }
  if (status !== 403 && status !== 404) return new ApiError(failure, undefined, [422, 500, 502, 504].includes(status!))
  const permission = PERMISSIONS.find(([pattern]) => pattern.test(route))?.[1]
  const message = permission ? `${failure} ${adviceToGrant(permission)}` : failure
  return new ApiError(message, status === 403 ? 'forbidden' : 'missing')
}
