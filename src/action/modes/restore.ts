import { delimiter } from 'node:path'
import { exportVariable, saveState } from '@actions/core'
import { plural, someOf } from '../../core/text.ts'
import { installPin, placesOfPin, type Pin } from '../../drift/pin-plugin.ts'
import { claudeHomes, pinOf } from '../../drift/pin.ts'
import { restoreAgentFiles } from '../../drift/restore.ts'
import { blobReader } from '../../github/api/blobs.ts'
import { currentEvent, pullNumberOf } from '../../github/event/payload.ts'
import { restoreFacts } from '../../github/facts/restore.ts'
import { openSession } from '../../github/facts/session.ts'
import { quoted } from '../../secrets/mask.ts'
import { passed } from '../../trust/verdict.ts'
import type { Inputs } from '../inputs.ts'
import { judgedInThisJob } from '../judged.ts'
import type { ModeResult } from '../publish.ts'
import { log, warnOnFailure, workspace } from '../runner.ts'

export async function restore(inputs: Inputs): Promise<ModeResult> {
  const session = openSession(inputs)
  const judged = judgedInThisJob()
  const known = { ...judged, baseSha: inputs.baseSha ?? judged?.baseSha }
  const event = currentEvent()
  const { baseSha, byMaintainers } = await restoreFacts(session, event, known)
  const readBlob = blobReader(session.api)
  const { changes, switchedOff, marked } = await restoreAgentFiles({
    workspace: workspace(),
    base: await session.tree(baseSha),
    readLarge: ({ id, size }) => readBlob({ id: id!, size: size! }, false),
    ...session.policySource,
    keepsCommands: byMaintainers,
  })
  if (marked.length > 0) saveState('marked', marked)
  for (const { path, action } of changes) log(`${action}: ${path}`)
  const changedPaths = changes.map(({ path }) => path)

  // Only a pull request has an author who could swap the commit.
  if (known.baseSha && pullNumberOf(event)) {
    const commits = { headSha: judged?.headSha, baseSha, eventSha: event.sha }
    const { tree: treeAt, policySource } = session
    const trunk = (event.payload as { repository?: { default_branch: string } }).repository?.default_branch
    const request = { root: workspace(), restored: changedPaths, byMaintainers, ...policySource, trunk, treeAt }
    await holdAgentTo(await pinOf({ ...request, ...commits }))
  }

  const restored = changes.filter(({ action }) => action !== 'edited')
  let reason = `The agent files are those of commit ${baseSha}: ${plural(restored.length, 'path')} put back or removed.`
  const names = switchedOff.map(({ path, line, script }) => (script ? `${quoted(script)} in ${path}:${line}` : path))
  if (names.length > 0) reason += ` Switched off ${plural(names.length, 'open command')}: ${someOf(names)}.`
  const nextSteps = switchedOff.map(({ why }, at) => ({
    text: `Make ${names[at]} a followed command, if it should stay on. It is open because ${why}.`,
  }))
  return { report: { ...passed(reason), nextSteps }, changedPaths }
}

async function holdAgentTo(pin: Pin | undefined): Promise<void> {
  const { RUNNER_TEMP: temp, CLAUDE_CODE_PLUGIN_DIRS: plugins } = process.env
  if (!pin || !temp) return
  const places = placesOfPin(temp, claudeHomes(pin.root, process.env))
  saveState('pin', places)
  // Newer versions load this copy even if their step has another config folder, or leaves the user's settings out.
  const folders = new Set([...(plugins?.split(delimiter) ?? []), places.folder])
  exportVariable('CLAUDE_CODE_PLUGIN_DIRS', [...folders].filter(Boolean).join(delimiter))
  await warnOnFailure('Claude Code may not be held to the judged commit.', () =>
    Promise.resolve(installPin(pin, places)),
  )
}
