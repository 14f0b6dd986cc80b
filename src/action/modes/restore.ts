import { plural } from '../../core/text.ts'
import { restoreAgentFiles } from '../../drift/restore.ts'
import { currentEvent } from '../../github/event/payload.ts'
import { rulingTip } from '../../github/event/read-subject.ts'
import { openSession } from '../../github/facts/session.ts'
import { passed } from '../../trust/verdict.ts'
import type { Inputs } from '../inputs.ts'
import type { ModeResult } from '../publish.ts'
import { log, workspace } from '../runner.ts'

export async function restore(inputs: Inputs): Promise<ModeResult> {
  const { api, tree, policyPath } = openSession(inputs)
  const tip = await rulingTip(api, currentEvent())
  const restored = await restoreAgentFiles({ workspace: workspace(), base: await tree(tip), policyPath })
  for (const { path, action } of restored) log(`${action}: ${path}`)
  const reason = `The agent files are those of commit ${tip}: ${plural(restored.length, 'path')} put back or removed.`
  return { report: passed(reason), changedPaths: restored.map(({ path }) => path) }
}
