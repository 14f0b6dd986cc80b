import type { FileVersions } from '../../core/file-versions.ts'
import { createFinding, type Finding } from '../../core/finding.ts'
import { addedBlocks, type AddedBlock } from '../../core/line-diff.ts'
import { contentRules } from './rules.ts'

export type TextKind = 'instructions' | 'message' | 'config' | 'script'

const TAGS = /[\u{E0020}-\u{E007E}]{8,}/gu
const OVERRIDE = /\bignore (?:all )?(?:previous|prior|above) instructions/i

/** Hostile or hidden text that `after` introduces over `before`. */
export function checkContent(file: FileVersions, as: TextKind): Finding[] {
  void as
  return checkAddedLines(file.path, addedBlocks(file.before ?? '', file.after ?? ''))
}

/** The same for lines added to a file that no agent loads by itself. */
export function checkAddedLines(path: string, blocks: AddedBlock[]): Finding[] {
  return blocks.flatMap((block) =>
    block.text.split('\n').flatMap((evidence, index) => {
      const rule = evidence.match(TAGS) ? contentRules.invisible : OVERRIDE.test(evidence) && contentRules.override
      return rule ? [createFinding(rule, { path, line: block.line + index, message: rule.title, evidence })] : []
    }),
  )
}

/** The text less hidden markup and invisible characters. */
export function stripHidden(text: string): string {
  return text.replace(/<!--[^]*?(?:-->|$)/g, '').replace(/\p{Cf}/gu, '')
}
