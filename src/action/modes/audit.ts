import { dirname } from 'node:path'
import { messageOf } from '../../core/errors.ts'
import type { Api } from '../../github/api/client.ts'
import { findTrackingIssue, saveTrackingIssue } from '../../github/api/tracking-issue.ts'
import { gatherAudit } from '../../github/facts/audit.ts'
import { renderJson } from '../../report/json.ts'
import { COMMENT_MARKER } from '../../report/markdown.ts'
import { maskReport, type MaskedReport } from '../../report/masked.ts'
import { combineReports, type RepositoryReport } from '../../report/organisation.ts'
import { renderTrackingIssue, trackedFindings } from '../../report/tracking-issue.ts'
import { decide } from '../../trust/decide.ts'
import { errorReport, type Report } from '../../trust/verdict.ts'
import type { Inputs } from '../inputs.ts'
import type { ModeResult } from '../publish.ts'
import { annotate, log, writeResult } from '../runner.ts'
import { ownRepository, sessionFor } from '../session.ts'

export async function auditRepositories(inputs: Inputs): Promise<ModeResult> {
  if (inputs.repositories.length === 0) return { report: await auditOne(inputs, ownRepository()) }

  const reports: RepositoryReport[] = []
  let folder = ''
  for (const repository of inputs.repositories) {
    const report = { ...maskReport(await auditOne(inputs, repository).catch(errorReport), process.env), repository }
    log(`${repository}: ${report.verdict}. ${report.reason}`)
    folder = dirname(writeResult(`repositories/${encodeURIComponent(repository)}.json`, renderJson(report)))
    reports.push(report)
  }
  return { ...combineReports(reports), annotated: false, outputs: { 'report-folder': folder } }
}

async function auditOne(inputs: Inputs, repository: string): Promise<Report> {
  const session = sessionFor(inputs, repository)
  const { facts, headSha } = await gatherAudit(session)
  // An audit judges no one, so it opens no gate.
  const report = { ...decide(facts, { ...inputs, mode: 'check' }), gate: undefined, repository, headSha }
  if (inputs.trackingIssue) await track(session.api, maskReport(report, process.env))
  return report
}

async function track(api: Api, report: MaskedReport): Promise<void> {
  try {
    const issue = await findTrackingIssue(api, COMMENT_MARKER)
    await saveTrackingIssue(api, issue, renderTrackingIssue(report, issue?.body), trackedFindings(report).length === 0)
  } catch (error) {
    annotate('warning', [`The tracking issue was not updated. ${messageOf(error)}`])
  }
}
