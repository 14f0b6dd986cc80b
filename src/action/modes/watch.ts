import { createHash } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { getState, saveState } from '@actions/core'
import { LatchError } from '../../core/errors.ts'
import type { Report } from '../../report/report.ts'
import { credentialsInReach } from '../../workspace/credentials.ts'
import { compareSnapshot } from '../../workspace/compare.ts'
import { takeSnapshot, type Snapshot } from '../../workspace/snapshot.ts'
import type { Inputs } from '../inputs.ts'
import type { Outcome } from '../publish.ts'
import { runnerTemp, workspace, writeResult } from '../runner.ts'

const digestOf = (text: string) => createHash('sha256').update(text).digest('hex')
const read = (file: string) => (existsSync(file) ? readFileSync(file, 'utf8') : undefined)

/** Where the latest `watch` of this job leaves its record for `verify`. */
const sharedRecord = () => join(runnerTemp(), 'agent-latch-watch.json')

export async function watch({ policyPath }: Inputs): Promise<Outcome> {
  const digest = getState('snapshot')
  if (digest) return afterJob(digest)

  const record = JSON.stringify(await takeSnapshot(workspace(), process.env, policyPath))
  writeFileSync(sharedRecord(), record, { mode: 0o600 })
  // State is out of later steps' reach, but too small for the record, so it holds the record's hash.
  saveState('file', writeResult('watch.json', record))
  saveState('snapshot', digestOf(record))
  return {
    report: { verdict: 'pass', reason: 'Recorded the agent files on this runner.', findings: [], agentFiles: [] },
  }
}

export async function verify(): Promise<Outcome> {
  const record = read(sharedRecord())
  if (!record) throw new LatchError('Mode verify found no record. Run mode watch earlier in the same job.')
  return { report: await compare(record) }
}

async function afterJob(digest: string): Promise<Outcome> {
  const record = read(getState('file'))
  if (record && digestOf(record) === digest) return { report: await compare(record) }
  const reason = 'A step changed or removed the record that watch made. Treat that as drift.'
  return {
    report: {
      verdict: 'fail',
      reason,
      findings: [],
      agentFiles: [],
      rotate: credentialsInReach(workspace(), process.env),
    },
  }
}

function compare(record: string): Promise<Report> {
  return compareSnapshot(JSON.parse(record) as Snapshot, workspace(), process.env)
}
