import { checkAddedLines, checkContent } from '../checks/content/index.ts'
import { surfaceRules } from '../checks/surface/rules.ts'
import { hasBinaryName, isEnvFile, isMarkdown } from '../core/file-kinds.ts'
import { createFinding, type Finding } from '../core/finding.ts'
import { addedBlocks } from '../core/line-diff.ts'
import { nameOf } from '../core/paths.ts'
import { plural } from '../core/text.ts'
import type { Entry, Unreadable } from '../core/tree.ts'
import { contentOf, readableText } from '../surface/text-cache.ts'
import type { AnalysisOptions, Change } from './analysis.ts'
import { withoutEvidence } from './check-file.ts'

const MAX_OTHER_FILES = 3000
// Which Markdown files are scanned whole is known only after the first batch of reads. Reading this many in advance
// usually saves a second request.
const MAX_EARLY_MARKDOWN = 50

interface Edit {
  after: Entry
  before?: Entry
}

/** The changed files that no agent loads by itself, but that it may open as it works. */
export class OtherFiles {
  /** By path: the files that may hold new text. */
  private readonly edits = new Map<string, Edit>()

  constructor(
    private readonly change: Change,
    changedPaths: readonly string[],
  ) {
    const { head, knownAdditions } = change
    const { mergeBase } = change.base
    const deleted = changedPaths.flatMap((path) => (head.entries.has(path) ? [] : mergeBase.entries.get(path)!))
    const deletedIds = new Set(deleted.map(({ id }) => id))
    const deletedByName = new Map(deleted.map((entry) => [nameOf(entry.path), entry]))
    for (const path of changedPaths) {
      const after = head.entries.get(path)
      const before = mergeBase.entries.get(path) ?? deletedByName.get(nameOf(path))
      if (after?.kind !== 'file' || after.id === before?.id) continue
      if (!mergeBase.entries.has(path) && deletedIds.has(after.id)) continue
      // GitHub lists added lines for text of any name. With none, this is taken for a binary, which costs a request.
      if (hasBinaryName(path) && knownAdditions?.get(path)?.length === 0) continue
      this.edits.set(path, { after, before: before?.kind === 'file' ? before : undefined })
    }
  }

  /** Begins the reads that `check` will most likely need, so that they share a batch with those of the agent files. */
  async prefetch(): Promise<void> {
    const first = [...this.edits].slice(0, MAX_OTHER_FILES)
    const early = new Set(first.filter(([path]) => isMarkdown(path)).slice(0, MAX_EARLY_MARKDOWN))
    const isNeeded = (path: string) => !this.change.knownAdditions?.has(path) && !hasBinaryName(path)
    const wanted = first.filter((edit) => early.has(edit) || isNeeded(edit[0]))
    await Promise.all(wanted.map(([, edit]) => this.read(edit)))
  }

  /** `mentioned`: Markdown that agents are told to read. `skipped`: files that other checks have read in full. */
  async check(mentioned: Set<string>, skipped: Set<string>, onProgress: AnalysisOptions['onProgress']) {
    const all = [...this.edits.keys()].filter((path) => !skipped.has(path))
    // The files that an agent is likeliest to read go first, so that the limit cuts the others.
    const rank = (path: string) => (mentioned.has(path) ? 0 : hasBinaryName(path) ? 2 : 1)
    const paths = all.sort((a, b) => rank(a) - rank(b)).slice(0, MAX_OTHER_FILES)
    const unread = new Map<string, string>()
    const findings = await Promise.all(
      paths.map(async (path, done) => {
        const result = await this.checkOne(path, mentioned.has(path))
        onProgress?.('Reading added lines', done, paths.length)
        if (!('unreadable' in result)) return isEnvFile(path) ? withoutEvidence(result) : result
        if (!hasBinaryName(path)) unread.set(path, `Its added lines were not read: ${result.unreadable}.`)
        return []
      }),
    )
    const pastLimit = all.slice(MAX_OTHER_FILES).filter((path) => !hasBinaryName(path))
    const unreadFiles = unread.size + pastLimit.length
    const rest = `The added lines of ${plural(pastLimit.length, 'file')}, from this one on, were not read.`
    if (pastLimit[0]) unread.set(pastLimit[0], rest)
    const warnings = [...unread].map(([path, message]) => createFinding(surfaceRules.unreadFiles, { path, message }))
    return { findings: [...findings.flat(), ...warnings], unreadFiles }
  }

  private async checkOne(path: string, asInstructions: boolean): Promise<Finding[] | Unreadable> {
    const known = this.change.knownAdditions?.get(path)
    if (known && !asInstructions) return checkAddedLines(path, known)
    const [old, current] = await this.read(this.edits.get(path)!)
    if ('unreadable' in current) return known ? checkAddedLines(path, known) : current
    const [before, after = ''] = [old, current].map((bytes) => bytes && readableText(contentOf(bytes)))
    return asInstructions
      ? checkContent({ path, before, after }, 'instructions')
      : checkAddedLines(path, addedBlocks(before ?? '', after))
  }

  private read({ before, after }: Edit) {
    const { head, base } = this.change
    const options = { optional: true }
    return Promise.all([before && base.mergeBase.read(before, options), head.read(after, options)])
  }
}
