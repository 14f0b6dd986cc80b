import { messageOf } from '../../core/errors.ts'
import { decide } from '../../decide/decide.ts'
import { postsForAgent } from '../../gather/context.ts'
import { gatherFacts } from '../../gather/facts.ts'
import type { Api } from '../../github/client.ts'
import { upsertComment } from '../../github/comment.ts'
import { currentEvent } from '../../github/event.ts'
import { renderContext } from '../../report/context.ts'
import { startingIntent } from '../../report/intent.ts'
import { COMMENT_MARKER, MAX_COMMENT_BYTES, renderMarkdown } from '../../report/markdown.ts'
import type { Report } from '../../report/report.ts'
import { pullNumberOf } from '../../subject/payload.ts'
import { triggerOf } from '../../subject/trigger.ts'
import { ownRepository, sessionFor } from '../connect.ts'
import type { Inputs } from '../inputs.ts'
import type { Outcome } from '../publish.ts'
import { annotate, writeResult } from '../runner.ts'

// The output ends up in one environment variable, which Linux limits to 128 KiB.
const MAX_CONTEXT_OUTPUT_BYTES = 100_000

/** Modes `gate` and `check`. */
export async function judge(inputs: Inputs): Promise<Outcome> {
  const mode = inputs.mode === 'check' ? 'check' : 'gate'
  const session = sessionFor(inputs)
  const event = currentEvent()
  const { facts, subject } = await gatherFacts(session, event, mode)
  const report = { ...decide(facts, { ...inputs, mode }), repository: ownRepository(), headSha: subject?.headSha }

  const posts = subject && report.gate?.allowed ? await postsForAgent(session, subject, facts, triggerOf(event)) : []
  const changedPaths = facts.parts.flatMap(({ gates, analysis }) => (gates ? analysis.changedPaths : []))
  const intent = JSON.stringify(startingIntent(facts.policy, changedPaths))
  const number = subject && pullNumberOf(event)
  if (inputs.comment && number) await comment(session.api, number, report)
  return {
    report,
    skipped: mode === 'gate' && report.verdict === 'fail' && inputs.onDeny === 'skip',
    outputs: {
      'context-file': writeResult('context.md', renderContext(posts)),
      context: renderContext(posts, MAX_CONTEXT_OUTPUT_BYTES),
      'intent-file': writeResult('intent.json', intent),
      intent,
    },
  }
}

async function comment(api: Api, number: number, report: Report): Promise<void> {
  const isNews = report.verdict !== 'pass' || report.agentFiles.length > 0 || report.findings.length > 0
  try {
    await upsertComment(api, number, {
      marker: COMMENT_MARKER,
      body: renderMarkdown(report, MAX_COMMENT_BYTES),
      create: isNews,
    })
  } catch (error) {
    annotate('warning', [`The comment was not posted. ${messageOf(error)}`])
  }
}
