import { checkAddedLines, checkContent } from '../checks/content/index.ts'
import { surfaceRules } from '../checks/surface/rules.ts'
import { hasBinaryName, isEnvFile, isMarkdown } from '../core/file-kinds.ts'
import { createFinding, type Finding } from '../core/finding.ts'
import { addedBlocks, type AddedBlock } from '../core/line-diff.ts'
import { nameOf } from '../core/paths.ts'
import { plural } from '../core/text.ts'
import type { Entry, Tree, Unreadable } from '../core/tree.ts'
import { contentOf } from '../surface/text-cache.ts'
import type { AnalysisOptions, Change } from './analysis.ts'
import { readablePart, withoutEvidence } from './check-file.ts'

const MAX_OTHER_FILES = 3000
// Whether a Markdown file is scanned whole is known only after the first batch of reads. A few ride along in it.
const MAX_EARLY_MARKDOWN = 50

interface Edit {
  after: Entry
  before?: Entry
}

/** The changed files that no agent loads by itself, but that it may open as it works. */
export class OtherFiles {
  /** By path: the files that may hold new text. */
  private readonly edits = new Map<string, Edit>()
  private readonly head: Tree
  private readonly mergeBase: Tree
  private readonly known?: ReadonlyMap<string, AddedBlock[]>

  constructor({ head, knownAdditions }: Change, mergeBase: Tree, changedPaths: readonly string[]) {
    this.head = head
    this.mergeBase = mergeBase
    this.known = knownAdditions
    const deleted = changedPaths.flatMap((path) => (head.entries.has(path) ? [] : mergeBase.entries.get(path)!))
    const deletedIds = new Set(deleted.map(({ id }) => id))
    const deletedByName = new Map(deleted.map((entry) => [nameOf(entry.path), entry]))
    for (const path of changedPaths) {
      const after = head.entries.get(path)
      const before = mergeBase.entries.get(path) ?? deletedByName.get(nameOf(path))
      if (after?.kind !== 'file' || after.id === before?.id) continue
      if (!mergeBase.entries.has(path) && deletedIds.has(after.id)) continue
      // A source that lists added lines has them for any text, whatever its name, and pays a request for each binary.
      if (hasBinaryName(path) && knownAdditions && !knownAdditions.has(path)) continue
      this.edits.set(path, { after, before: before?.kind === 'file' ? before : undefined })
    }
  }

  /** Begins the reads that `check` will most likely need, so that they share a batch with those of the agent files. */
  async prefetch(): Promise<void> {
    const first = [...this.edits].slice(0, MAX_OTHER_FILES)
    const early = new Set(first.filter(([path]) => isMarkdown(path)).slice(0, MAX_EARLY_MARKDOWN))
    const wanted = first.filter((edit) => early.has(edit) || (!this.known?.has(edit[0]) && !hasBinaryName(edit[0])))
    await Promise.all(wanted.map(([, edit]) => this.read(edit)))
  }

  /** `mentioned`: Markdown that agents are told to read. `skipped`: files that other checks have read in full. */
  async check(
    { mentioned, skipped }: { mentioned: ReadonlySet<string>; skipped: ReadonlySet<string> },
    onProgress?: AnalysisOptions['onProgress'],
  ): Promise<{ findings: Finding[]; unreadFiles: number }> {
    const all = [...this.edits.keys()].filter((path) => !skipped.has(path))
    // Likeliest to be read by an agent first, so that the limit cuts where it costs least.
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
    if (pastLimit[0])
      unread.set(
        pastLimit[0],
        `The added lines of ${plural(pastLimit.length, 'file')}, from this one on, were not read.`,
      )
    const warnings = [...unread].map(([path, message]) => createFinding(surfaceRules.unreadFiles, { path, message }))
    return { findings: [...findings.flat(), ...warnings], unreadFiles }
  }

  private async checkOne(path: string, asInstructions: boolean): Promise<Finding[] | Unreadable> {
    const known = this.known?.get(path)
    if (known && !asInstructions) return checkAddedLines(path, known)
    const [beforeBytes, afterBytes] = await this.read(this.edits.get(path)!)
    const after = readableText(afterBytes)
    if (typeof after !== 'string') return known ? checkAddedLines(path, known) : after
    const old = beforeBytes && readableText(beforeBytes)
    const before = typeof old === 'string' ? old : undefined
    return asInstructions
      ? checkContent({ path, before, after }, 'instructions')
      : checkAddedLines(path, addedBlocks(before ?? '', after))
  }

  private read({ before, after }: Edit) {
    const options = { optional: true }
    return Promise.all([before && this.mergeBase.read(before, options), this.head.read(after, options)])
  }
}

/** A stray NUL makes a file binary to git and GitHub. It does not stop an agent from reading the rest. */
function readableText(bytes: Buffer | Unreadable): string | Unreadable {
  const content = contentOf(bytes)
  if ('unreadable' in content) return content
  return content.notText ? readablePart(content.text) : content.text
}
