import { existsSync, readdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
import * as z from 'zod/mini'
import { LatchError } from '../../core/errors.ts'
import { SEVERITIES } from '../../core/finding.ts'
import { ANY_SIZE, smallText } from '../../disk/files.ts'
import { combineReports, type RepositoryReport } from '../../report/organisation.ts'
import type { Inputs } from '../inputs.ts'
import type { ModeResult } from '../publish.ts'
import { workspace } from '../runner.ts'

const STORED_REPORT = z.object({
  repository: z.string(),
  verdict: z.enum(['pass', 'fail', 'error']),
  reason: z.string(),
  findings: z.array(
    z.looseObject({
      rule: z.string(),
      severity: z.enum(SEVERITIES),
      path: z.string(),
      line: z.number(),
      message: z.string(),
      fingerprint: z.string(),
    }),
  ),
})

/** Joins the reports of sharded audits. A broken or missing report becomes an error row, and the rest are kept. */
export function mergeReports({ reports: given, repositories }: Inputs): ModeResult {
  if (!given) throw new LatchError('Input reports is empty. Mode merge takes the folder that holds the JSON reports.')
  const folder = resolve(workspace(), given)
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : []
  const reports = names.filter((name) => name.endsWith('.json')).map((name) => readReport(folder, name))
  const reported = new Set(reports.map(({ repository }) => repository.toLowerCase()))
  const missing = repositories
    .filter((name) => !reported.has(name.toLowerCase()))
    .map((name) => unaudited(name, 'No report arrived: its shard did not finish.'))
  if (reports.length + missing.length === 0) throw new LatchError(`There is no JSON report in ${given}.`)
  return combineReports([...reports, ...missing])
}

function readReport(folder: string, name: string): RepositoryReport {
  try {
    return STORED_REPORT.parse(JSON.parse(smallText(join(folder, name), { limit: ANY_SIZE }) ?? '')) as RepositoryReport
  } catch {
    return unaudited(name, 'This file is not a report of an agent-latch audit.')
  }
}

function unaudited(repository: string, reason: string): RepositoryReport {
  return { repository, verdict: 'error', reason, findings: [] }
}
