import { asEscapes } from '../core/text.ts'
import type { Item } from '../engine/inventory.ts'
import { TOOL } from './account.ts'
import type { MaskedReport } from './masked.ts'
import type { Replay } from './replay.ts'

// JSON.stringify leaves these as they are, and a terminal or a reviewer's editor would hide or obey them.
const UNSEEN = /[\x7F-\x9F\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu

/** The report for programs. It names the agent files but holds none of their text. */
export function renderJson(report: MaskedReport | Replay | { inventory: Item[]; unread: string[] }): string {
  const json = JSON.stringify({ version: 1, tool: TOOL, ...report }, null, 2)
  // The Actions runner obeys `##[command]` anywhere in a line of output.
  return `${json.replace(UNSEEN, asEscapes).replaceAll('##[', '##\\u005b')}\n`
}
