import type { Write } from '../commands/action.ts'
import { smallText } from '../disk/files.ts'
import { isAgentWorkflow } from '../settings/workflows/read.ts'
import { fillUnknown, isKnown } from '../shell/marks.ts'
import { changesAgentPart } from '../surface/references.ts'
import { countsForScripts, type Loaded } from '../surface/surface.ts'

/** Whether a write to a file of which agents use only a part could change that part. */
export function changesAgentSettings({ real, content, keepsScripts }: Write, loaded: Loaded): boolean {
  if (keepsScripts && countsForScripts(loaded)) return false
  const before = smallText(real) ?? ''
  // An unknown value is harmless under a known key.
  const after = content === null ? '' : content?.replace(/=.*/g, (value) => fillUnknown(value, 'x'))
  if (loaded.kind === 'workflow') return [before, after].some((text) => text && isAgentWorkflow(text))
  return changesAgentPart(loaded.loadedAt, loaded, before, after !== undefined && isKnown(after) ? after : undefined)
}
