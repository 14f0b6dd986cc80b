import { LatchError } from '../core/errors.ts'
import { connect } from '../github/api/client.ts'
import { openSession, type Session } from '../github/facts/session.ts'
import type { Inputs } from './inputs.ts'

export const ownRepository = () => process.env.GITHUB_REPOSITORY ?? ''

export function sessionFor({ token, allowList, policyPath }: Inputs, repository = ownRepository()): Session {
  if (!token) throw new LatchError('Input github-token is empty. Leave it out to use the workflow’s own token.')
  return openSession(connect(token, repository), allowList, policyPath)
}
