import type { Finding, Severity } from '../core/finding.ts'
import { plural } from '../core/text.ts'
import { inert } from '../core/visible.ts'
import { renderJson } from '../report/json.ts'
import { renderMarkdown } from '../report/markdown.ts'
import { maskReport } from '../report/masked.ts'
import { renderSarif } from '../report/sarif.ts'
import type { Report } from '../trust/verdict.ts'
import { addSummary, annotate, log, setOutputs, writeResult, type Level } from './runner.ts'

/** What a mode hands back. */
export interface ModeResult {
  report: Report
  /** A refusal that leaves the step green. */
  skipped?: boolean
  outputs?: Record<string, string>
  /** For changed-files, in place of the report's. */
  changedPaths?: string[]
  /** Stands in for the usual summary. */
  summary?: string
  /** False when the findings are in other repositories. */
  annotated?: boolean
}

const LEVELS: Record<Severity, Level> = { high: 'error', medium: 'warning', low: 'notice' }
// GitHub shows ten annotations of each level for a step.
const MAX_ANNOTATIONS = 10
const MAX_LOGGED_FINDINGS = 500
// A job's outputs may take 1 MB as UTF-16.
const MAX_LIST_LENGTH = 200_000

export function publish({ skipped, outputs, changedPaths, summary, annotated = true, ...result }: ModeResult): void {
  const report = maskReport(result.report, process.env)
  const failed = report.verdict !== 'pass' && !skipped
  const changed = report.agentFiles.flatMap(({ status, path, previousPath }) =>
    status === 'present' ? [] : [previousPath ?? [], path].flat(),
  )
  const listed = fitting(changedPaths ?? [...new Set(changed)])
  const notes =
    listed.leftOut > 0
      ? [`The changed-files output leaves out ${plural(listed.leftOut, 'path')}; report-file has them all.`]
      : []

  const shown = annotated
    ? annotateFindings(report.findings, {
        error: Number(failed),
        warning: notes.length,
        notice: Number(skipped ?? false),
      })
    : 0
  if (annotated && shown < report.findings.length) {
    log(
      `${report.findings.length - shown} more not annotated, as GitHub shows only ten of a level: see the summary and report-file.`,
    )
  }
  for (const note of notes) annotate('warning', [note])
  const steps = (report.nextSteps ?? []).flatMap(({ text, paste }) => [text, ...(paste?.split('\n') ?? [])])
  if (failed || skipped) annotate(failed ? 'error' : 'notice', [report.reason, ...steps])
  log(`Verdict: ${report.verdict}. ${report.reason}`)
  if (report.gate && report.gate.reason !== report.reason)
    log(`Agent allowed: ${report.gate.allowed}. ${report.gate.reason}`)
  if (!failed && !skipped) steps.forEach(log)

  addSummary(summary ?? renderMarkdown(report))
  setOutputs({
    ...outputs,
    'report-file': writeResult('report.json', renderJson(report)),
    'sarif-file': writeResult('report.sarif', renderSarif(report)),
    'changed-files': JSON.stringify(listed.paths),
    'head-sha': report.headSha ?? '',
    rotate: JSON.stringify(report.rotate ?? []),
    reason: inert(
      report.gate && !report.gate.allowed && report.verdict === 'pass' ? report.gate.reason : report.reason,
    ),
    verdict: report.verdict,
    // Last, so that a failure on the way leaves the gate shut.
    'agent-allowed': String(report.gate?.allowed ?? false),
  })
  process.exitCode = Number(failed)
}

/** `reserved` counts the annotations of each level that are needed for other things. Returns how many were shown. */
function annotateFindings(findings: Finding[], reserved: Record<Level, number>): number {
  const used = { ...reserved }
  let shown = 0
  findings.forEach(({ rule, severity, path, line, column, message, evidence, suggestion }, index) => {
    const level = LEVELS[severity]
    if (used[level]++ >= MAX_ANNOTATIONS) {
      if (index < MAX_LOGGED_FINDINGS) log(`${severity} ${rule} ${path}:${line}: ${message}`)
      return
    }
    shown++
    // Text such as a title or a comment has a place in brackets, and no file.
    const isFile = !/^\([^/]*\)$/.test(path)
    const lines = [
      isFile ? message : `${path} ${message}`,
      ...(evidence ? [`The agent reads: ${evidence}`] : []),
      ...(suggestion?.split('\n') ?? []),
    ]
    annotate(level, lines, { title: rule, ...(isFile && { file: path, startLine: line, startColumn: column }) })
  })
  return shown
}

function fitting(paths: string[]): { paths: string[]; leftOut: number } {
  let length = 0
  const kept = paths.filter((path) => (length += JSON.stringify(path).length + 1) <= MAX_LIST_LENGTH)
  return { paths: kept, leftOut: paths.length - kept.length }
}
