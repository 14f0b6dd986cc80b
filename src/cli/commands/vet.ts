import { basename, dirname, join, resolve } from 'node:path'
import { LatchError } from '../../core/errors.ts'
import { isSkillFile } from '../../core/file-kinds.ts'
import { inFolder, isWithin, overlaps, relativePath, withSlashes } from '../../core/paths.ts'
import { isBareRepository, isGitUrl, withClone, withoutLogin } from '../../disk/clone.ts'
import { statOf } from '../../disk/files.ts'
import { commitOf, gitTree } from '../../disk/git-tree.ts'
import { markApproved } from '../../engine/approved.ts'
import { vetArchive, vetWithArchives } from '../../engine/archives.ts'
import { cardOf } from '../../engine/card.ts'
import type { LoneFile } from '../../engine/lone-file.ts'
import { policyAccount, underPolicy } from '../../engine/policy.ts'
import { vetFile } from '../../engine/vet.ts'
import { joined, placedIn, type Vetted } from '../../engine/vetted.ts'
import { secondOpinion, type Writing } from '../../opinion/opinion.ts'
import { reviewerFrom } from '../../opinion/reviewer.ts'
import type { Policy } from '../../policy/policy.ts'
import { contentOf, readableText } from '../../surface/text-cache.ts'
import { errorReport, verdictOn } from '../../trust/verdict.ts'
import { choice, outsidePolicy, parseCommand, REPORT_OPTIONS, reportOptions } from '../options.ts'
import { printOutcome } from '../output.ts'
import { aboveAgentFolder, unlistedFindings } from '../scan-folder.ts'
import { distinctTargets, fileReader, type FileContent, type Target } from '../targets.ts'
import { showProgress, showStage } from '../terminal.ts'
import { listWithProgress } from '../workspace.ts'

export const help = `Usage: agent-latch vet [OPTIONS] PATH...

Checks someone else's folder, file, archive (zip, tar, tar.gz, .skill) or git URL before you open or install it.
It runs nothing from there, and ignores the policy there. Add #NAME to a URL for a branch or a tag.

  --as KIND         read the files as instructions, or as a message
  --format FORMAT   pretty (the default), json, sarif or markdown
  --fail-on LEVEL   low, medium, high (the default) or none
  --config FILE     a policy of your own; by default none applies
  --floor FILE      a central policy, which --config can tighten and not loosen
  --reviewer-url URL, --reviewer-model NAME
                    also send the text to this OpenAI-compatible endpoint, for a second opinion;
                    its key is read from AGENT_LATCH_REVIEWER_KEY

Exit status: 0 passed, 1 something runs on opening, is hostile or cannot be read, 2 could not judge.`

export function run(args: string[]): Promise<number> {
  const { values, positionals } = parseCommand(args, {
    ...REPORT_OPTIONS,
    as: { type: 'string' },
    'reviewer-url': { type: 'string' },
    'reviewer-model': { type: 'string' },
  })
  const options = reportOptions(values)
  const as = choice('--as', values.as, ['instructions', 'message'])

  return printOutcome(options, async () => {
    if (positionals.length === 0)
      throw new LatchError('vet takes a folder, a file, an archive or a git URL, as in `vet .`.')
    const key = process.env.AGENT_LATCH_REVIEWER_KEY?.trim()
    const reviewer = reviewerFrom(values['reviewer-url'], values['reviewer-model'], key)
    const urls = [...new Set(positionals.filter(isGitUrl))]
    const targets = distinctTargets(positionals.filter((word) => !urls.includes(word)))
    const tree = targets.find(({ isFolder }) => isFolder)?.typed ?? urls.map(withoutLogin)[0]
    if (as && tree) throw new LatchError(`--as applies to files and to -, but ${tree} is no file.`)
    const policy = await outsidePolicy(options)

    const alone = urls.length + targets.length === 1
    const read = fileReader(as)
    const parts: Vetted[] = []
    const messages: Writing[] = []
    let headSha: string | undefined
    for (const url of urls) {
      const name = withoutLogin(url)
      showStage('Fetching the repository')
      const { commit, vetted } = await withClone(url, (repoDir) => vetCommit(repoDir, name, policy))
      parts.push(placedIn(alone ? '' : name, vetted))
      if (alone) headSha = commit
    }
    for (const target of targets) {
      const folder = as ? undefined : folderOf(target)
      if (folder) parts.push(await vetFolder(folder, policy, alone))
      else {
        const content = await read(target)
        parts.push(await vetLoneFile(target, content, as, policy))
        if (as === 'message' && 'bytes' in content)
          messages.push({ path: target.typed, after: readableText(contentOf(content.bytes)) })
      }
    }

    const { rows, media, agentFiles, ...all } = joined(parts)
    let failure = {}
    try {
      if (reviewer)
        all.findings.push(...[...(await secondOpinion(reviewer, [...messages, ...agentFiles])).values()].flat())
    } catch (error) {
      // What was found without the model is still reported.
      failure = errorReport(error)
    }
    const findings = underPolicy(markApproved(all.findings, agentFiles, policy), policy)
    const card = cardOf(rows, all.findings, media.length)
    const verdict = verdictOn(findings, options.failOn ?? policy.failOn, policy.failOn)
    return { ...verdict, ...failure, findings, agentFiles, headSha, card, ...policyAccount([policy]) }
  })
}

/** A SKILL.md stands for its skill. */
function folderOf({ typed, real, isFolder }: Target): string | undefined {
  if (isFolder) return real
  return isSkillFile(basename(typed)) ? dirname(resolve(typed)) : undefined
}

async function vetLoneFile(
  { typed: path }: Target,
  content: FileContent,
  as: LoneFile['as'],
  policy: Policy,
): Promise<Vetted> {
  if ('archive' in content) return vetArchive(path, content.archive, { policy, onProgress: showProgress })
  return vetFile({ path, fullPath: withSlashes(resolve(path)), ...content, as }, policy)
}

/** Only the folder is read, and not a repository around it. With several targets, paths are from the current folder. */
async function vetFolder(folder: string, policy: Policy, alone: boolean): Promise<Vetted> {
  const root = aboveAgentFolder(folder) ?? folder
  const within = relativePath(root, folder)
  const listed = listWithProgress(root, (path) => overlaps(within, path))
  const entries = new Map([...listed.entries].filter(([path]) => isWithin(within, path)))
  const config = inFolder(within, '.git/config')
  if (statOf(join(root, config))) entries.set(config, { path: config, kind: 'file' })
  const parts = [
    await vetWithArchives({ ...listed, entries }, { policy, onProgress: showProgress }),
    { findings: unlistedFindings(listed, (path) => overlaps(within, path)) },
  ]
  // The files on disk count too, or any folder could hide them by dressing as a bare repository.
  if (isBareRepository(folder)) parts.push((await vetCommit(folder, folder, policy)).vetted)
  return placedIn(alone ? '' : relativePath('', root), joined(parts))
}

async function vetCommit(repoDir: string, name: string, policy: Policy): Promise<{ commit: string; vetted: Vetted }> {
  const commit = commitOf(repoDir, 'HEAD')
  if (!commit)
    throw new LatchError(`${name} has no commit on its default branch. Add #BRANCH to its URL to name another.`)
  showStage('Finding agent files')
  return { commit, vetted: await vetWithArchives(gitTree(repoDir, commit), { policy, onProgress: showProgress }) }
}
