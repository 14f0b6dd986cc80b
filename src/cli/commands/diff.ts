import { posix } from 'node:path'
import { LatchError } from '../../core/errors.ts'
import type { Tree } from '../../core/tree.ts'
import { commitOf, gitTree, gitTreeNear, mergeBaseOf, stagedChange } from '../../disk/git-tree.ts'
import type { AnalysisOptions, Change } from '../../engine/analysis.ts'
import { policyAccount } from '../../engine/policy.ts'
import { analyseChange } from '../../engine/review.ts'
import { verdictOn, type Report } from '../../trust/verdict.ts'
import {
  parseCommand,
  readPolicyFile,
  REPORT_HELP,
  REPORT_OPTIONS,
  reportOptions,
  type ReportOptions,
} from '../options.ts'
import { printOutcome } from '../output.ts'
import { showProgress } from '../terminal.ts'

export const help = `Usage: agent-latch diff [OPTIONS] BASE [HEAD]
       agent-latch diff [OPTIONS] BASE...HEAD | BASE..HEAD
       agent-latch diff [OPTIONS] --staged

Checks what HEAD introduces since its merge base with BASE, under BASE's policy, as the action would.
It reads commits, not the working folder. No author is known, so no approval is asked for.
As in git, a side that a range leaves out is HEAD, and two dots compare the commits with no merge base.

  --staged          check what the next commit would introduce
${REPORT_HELP}`

interface Compared extends Change {
  headSha?: string
}

interface Range {
  base: string
  head: string
  /** The two commits are compared as they stand, with no merge base. */
  isDirect?: boolean
}

export function run(args: string[]): Promise<number> {
  const { values, positionals } = parseCommand(args, { ...REPORT_OPTIONS, staged: { type: 'boolean' } })
  const options = reportOptions(values)
  const range = rangeOf(positionals)
  if (values.staged ? positionals.length > 0 : !range) {
    throw new LatchError(
      'diff takes BASE and an optional HEAD, such as `diff origin/main`, or one range, or else --staged alone.',
    )
  }

  return printOutcome(options, async () => {
    const change: Compared = range ? committedChange(process.cwd(), range) : stagedChange(process.cwd())
    return { ...(await judgeChange(change, options, { onProgress: showProgress })), headSha: change.headSha }
  })
}

/** Reads the words as `git diff` does. A branch's own name cannot hold two dots. */
function rangeOf(words: string[]): Range | undefined {
  const parts = words.map((word) => word.split(/(\.{2,3})/))
  if (parts.length === 1 && parts[0]!.length === 3) {
    const [base, dots, head] = parts[0]!
    return base || head ? { base: base || 'HEAD', head: head || 'HEAD', isDirect: dots === '..' } : undefined
  }
  const [base, head = 'HEAD', ...extra] = words
  return base && extra.length === 0 && parts.every(({ length }) => length === 1) ? { base, head } : undefined
}

export async function judgeChange(
  change: Change,
  options: ReportOptions,
  helpers: Pick<AnalysisOptions, 'onProgress' | 'walk'>,
): Promise<Report> {
  const source = await policySource(options, change.base.tip)
  const { policy, findings, agentFiles } = await analyseChange(change, { ...source, ...helpers })
  const verdict = verdictOn(findings, options.failOn ?? policy.failOn, policy.failOn)
  return { ...verdict, findings, agentFiles, ...policyAccount([policy]) }
}

function committedChange(repoDir: string, { base, head, isDirect }: Range): Compared {
  const resolve = (revision: string) => {
    const commit = commitOf(repoDir, revision)
    if (!commit) throw new LatchError(`"${revision}" is not a commit in this repository. Check the name, or fetch it.`)
    return commit
  }
  const [tipSha, headSha] = [resolve(base), resolve(head)]
  const mergeBaseSha = isDirect ? tipSha : mergeBaseOf(repoDir, tipSha, headSha)
  if (!mergeBaseSha) {
    throw new LatchError(
      `${base} and ${head} share no history here. In a shallow clone, run \`git fetch --unshallow\`.`,
    )
  }
  const known = { commit: mergeBaseSha, tree: gitTree(repoDir, mergeBaseSha) }
  showProgress('Comparing files', known.tree.entries.size)
  const treeOf = (commit: string) => gitTreeNear(repoDir, commit, known)
  return { base: { tip: treeOf(tipSha), mergeBase: known.tree }, head: treeOf(headSha), headSha }
}

/** A policy that the base holds is read from there, so that the change cannot judge itself. */
async function policySource({ config, governance }: ReportOptions, tip: Tree): Promise<AnalysisOptions> {
  if (config === undefined) return { governance }
  const policyPath = posix.normalize(config)
  return tip.entries.has(policyPath)
    ? { governance, policyPath }
    : { governance, policy: await readPolicyFile(config, governance) }
}
