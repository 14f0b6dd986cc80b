import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { getState, saveState } from '@actions/core'
import { LatchError } from '../../core/errors.ts'
import { sha256 } from '../../core/hash.ts'
import { plural } from '../../core/text.ts'
import { ANY_SIZE, smallText } from '../../disk/files.ts'
import { writeAtomically } from '../../disk/write.ts'
import { compareSnapshot, takeSnapshot, type Snapshot } from '../../drift/snapshot.ts'
import { credentialsInReach } from '../../secrets/files.ts'
import { passed } from '../../trust/verdict.ts'
import type { Inputs } from '../inputs.ts'
import type { ModeResult } from '../publish.ts'
import { runnerTemp, workspace, writeResult } from '../runner.ts'

/** Where the latest `watch` of this job leaves its record for `verify`, after a line with the record's hash. */
const sharedRecord = () => join(runnerTemp(), 'agent-latch-watch')

export async function watch({ policyPath, governance, failOn }: Inputs): Promise<ModeResult> {
  if (getState('snapshot')) return compareWithRecord(read(getState('file')), getState('snapshot'), failOn, false)

  const snapshot = await takeSnapshot(workspace(), process.env, { policyPath, governance })
  const record = JSON.stringify(snapshot)
  const digest = sha256(record)
  writeAtomically(sharedRecord(), `${digest}\n${record}`, { mode: 0o600 })
  // Later steps cannot change saved state. It is too small for the record, so it holds the record's hash.
  saveState('file', writeResult('watch.json', record))
  saveState('snapshot', digest)
  return { report: passed(`Recorded ${plural(snapshot.files.length, 'agent file')} on this runner.`) }
}

export async function verify({ failOn }: Inputs): Promise<ModeResult> {
  if (!existsSync(sharedRecord())) {
    throw new LatchError('Mode verify found no record. Run mode watch earlier in the same job.')
  }
  const [digest = '', record = ''] = read(sharedRecord()).split('\n')
  return compareWithRecord(record, digest, failOn, true)
}

async function compareWithRecord(
  record: string,
  digest: string,
  failOn: Inputs['failOn'],
  beforeAgent: boolean,
): Promise<ModeResult> {
  if (sha256(record) !== digest) {
    const reason = 'A step changed or removed the record that watch made. Treat that as drift.'
    const rotate = credentialsInReach(workspace(), process.env)
    return { report: { verdict: 'fail', reason, findings: [], agentFiles: [], rotate } }
  }
  const snapshot = JSON.parse(record) as Snapshot
  const policy = { ...snapshot.policy, failOn: failOn ?? snapshot.policy.failOn }
  return { report: await compareSnapshot({ ...snapshot, policy }, workspace(), process.env, undefined, beforeAgent) }
}

function read(file: string): string {
  return smallText(file, { limit: ANY_SIZE }) ?? ''
}
