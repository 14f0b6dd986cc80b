import { dirname, resolve } from 'node:path'
import { LatchError } from '../../core/errors.ts'
import { worstFirst, type Threshold } from '../../core/finding.ts'
import { DEFAULT_POLICY_PATH } from '../../core/own-names.ts'
import { isWithin, relativePath, withSlashes } from '../../core/paths.ts'
import { memoize } from '../../core/values.ts'
import { folderTree } from '../../disk/folder-tree.ts'
import { repositoryRoot } from '../../disk/locations.ts'
import { markApproved } from '../../engine/approved.ts'
import { vetArchive } from '../../engine/archives.ts'
import { governed, type Governance } from '../../engine/governance.ts'
import { analyseFile, type LoneFile } from '../../engine/lone-file.ts'
import { policyAccount, readPolicy, underPolicy } from '../../engine/policy.ts'
import { DEFAULT_POLICY, type Policy } from '../../policy/policy.ts'
import { verdictOn, type Report } from '../../trust/verdict.ts'
import { choice, parseCommand, readPolicyFile, REPORT_HELP, REPORT_OPTIONS, reportOptions } from '../options.ts'
import { printOutcome } from '../output.ts'
import { scanFolder, type GivenPolicy, type Scanned } from '../scan-folder.ts'
import { distinctTargets, fileReader, type Target } from '../targets.ts'
import { showProgress } from '../terminal.ts'

export const help = `Usage: agent-latch scan [OPTIONS] [PATH...]

Checks every agent file in a folder, untracked and ignored ones too. The default is the current folder.
A file, or - for standard input, is checked by its kind if the name tells, else as instructions.
An archive is opened, and judged as vet judges it.

  --as KIND         read the files as instructions, or as a message: untrusted pull request, issue or log text
${REPORT_HELP}`

export function run(args: string[]): Promise<number> {
  const { values, positionals } = parseCommand(args, { ...REPORT_OPTIONS, as: { type: 'string' } })
  const options = reportOptions(values)
  const as = choice('--as', values.as, ['instructions', 'message'])

  return printOutcome(options, async () => {
    const targets = distinctTargets(positionals.length > 0 ? positionals : ['.'])
    const folders = targets.filter(({ isFolder }) => isFolder)
    if (as && folders[0]) throw new LatchError(`--as applies to files and to -, but ${folders[0].typed} is a folder.`)

    const { config, governance } = options
    const source = { governance, policy: config === undefined ? undefined : await readPolicyFile(config, governance) }
    const scans: Scanned[] = []
    for (const { real } of folders) scans.push(await scanFolder(real, source, { alone: folders.length === 1 }))
    const files = targets.filter(({ isFolder }) => !isFolder)
    scans.push(...(await scanFiles(files, as, source)))

    return reportOn(scans, options.failOn)
  })
}

/** Folders of several repositories may have several thresholds. Any one that fails decides. */
function reportOn(scans: Scanned[], failOn: Threshold | undefined): Report {
  const thresholdOf = ({ policy }: Scanned) => failOn ?? policy.failOn
  const failing = scans.find((scan) => verdictOn(scan.findings, thresholdOf(scan)).verdict === 'fail')
  const findings = scans.flatMap((scan) => scan.findings).sort(worstFirst)
  const agentFiles = scans.flatMap((scan) => scan.agentFiles)
  const thresholds = [...new Set(scans.map(thresholdOf))]
  const lenient = thresholds.find((threshold) => verdictOn(findings, threshold).verdict === 'pass')
  const policies = scans.map(({ policy }) => policy)
  const verdict = verdictOn(findings, failing ? thresholdOf(failing) : lenient!, policies[0]?.failOn)
  return { ...verdict, findings, agentFiles, ...policyAccount(policies, { everyRule: false }) }
}

/** A file is judged under its own project's policy and by its path there, however it was typed. */
async function scanFiles(
  files: Target[],
  as: LoneFile['as'],
  { policy: given, governance }: GivenPolicy,
): Promise<Scanned[]> {
  const read = fileReader(as)
  const rootOf = memoize((folder) => repositoryRoot(folder) ?? process.cwd())
  const policyAt = memoize((root) => policyIn(root, governance))
  const scans: Scanned[] = []
  for (const { typed, real } of files) {
    showProgress('Checking files', scans.length, files.length)
    const file = resolve(typed)
    const root = rootOf(dirname(file))
    const path = relativePath(root, file)
    const policy = given ?? (await (path.startsWith('../') ? governed(DEFAULT_POLICY, governance) : policyAt(root)))
    const content = await read({ typed, real })
    const { findings, agentFiles } =
      'archive' in content
        ? await vetArchive(path, content.archive, { onProgress: showProgress })
        : await analyseFile({ path, fullPath: withSlashes(file), ...content, as }, policy)
    const asTyped = <Item extends { path: string }>(item: Item) => ({
      ...item,
      path: typed + item.path.slice(path.length),
    })
    scans.push({
      policy,
      findings: underPolicy(markApproved(findings, agentFiles, policy), policy).map(asTyped),
      agentFiles: agentFiles.map(asTyped),
    })
  }
  return scans
}

function policyIn(root: string, governance: Governance): Promise<Policy> {
  return readPolicy(folderTree(root, { enter: (path) => isWithin(path, DEFAULT_POLICY_PATH) }), { governance })
}
