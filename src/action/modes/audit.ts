import { dirname } from 'node:path'
import { messageOf } from '../../core/errors.ts'
import { decide } from '../../decide/decide.ts'
import { gatherAudit } from '../../gather/audit.ts'
import type { Api } from '../../github/client.ts'
import { findTrackingIssue, saveTrackingIssue } from '../../github/tracking-issue.ts'
import { errorReport } from '../../report/error-report.ts'
import { renderJson } from '../../report/json.ts'
import { COMMENT_MARKER } from '../../report/markdown.ts'
import { combine, type RepositoryReport } from '../../report/organisation.ts'
import type { Report } from '../../report/report.ts'
import { renderTrackingIssue, trackedFindings } from '../../report/tracking-issue.ts'
import { ownRepository, sessionFor } from '../connect.ts'
import type { Inputs } from '../inputs.ts'
import type { Outcome } from '../publish.ts'
import { annotate, log, writeResult } from '../runner.ts'

export async function audit(inputs: Inputs): Promise<Outcome> {
  if (inputs.repositories.length === 0) return { report: await auditOne(inputs, ownRepository()) }

  const reports: RepositoryReport[] = []
  let folder = ''
  for (const repository of inputs.repositories) {
    const report = { ...(await auditOne(inputs, repository).catch(errorReport)), repository }
    log(`${repository}: ${report.verdict}. ${report.reason}`)
    folder = dirname(writeResult(`repositories/${encodeURIComponent(repository)}.json`, renderJson(report)))
    reports.push(report)
  }
  return { ...combine(reports), annotated: false, outputs: { 'report-folder': folder } }
}

async function auditOne(inputs: Inputs, repository: string): Promise<Report> {
  const session = sessionFor(inputs, repository)
  const { facts, headSha } = await gatherAudit(session)
  // An audit judges no one, so it opens no gate.
  const report = { ...decide(facts, { ...inputs, mode: 'check' }), gate: undefined, repository, headSha }
  if (inputs.trackingIssue) await track(session.api, report)
  return report
}

async function track(api: Api, report: Report): Promise<void> {
  try {
    const issue = await findTrackingIssue(api, COMMENT_MARKER)
    await saveTrackingIssue(api, issue, renderTrackingIssue(report, issue?.body), trackedFindings(report).length === 0)
  } catch (error) {
    annotate('warning', [`The tracking issue was not updated. ${messageOf(error)}`])
  }
}
