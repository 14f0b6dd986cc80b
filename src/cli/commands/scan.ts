import { realpathSync, statSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { LatchError } from '../../core/errors.ts'
import { worstFirst, type Threshold } from '../../core/finding.ts'
import { DEFAULT_POLICY_PATH } from '../../core/own-names.ts'
import { isWithin, relativePath, withSlashes } from '../../core/paths.ts'
import { byteAllowance, MAX_FILE_BYTES, TOO_LARGE, type Unreadable } from '../../core/tree.ts'
import { memoize } from '../../core/values.ts'
import { attempt, GONE, readFile } from '../../disk/files.ts'
import { folderTree } from '../../disk/folder-tree.ts'
import { repositoryRoot } from '../../disk/locations.ts'
import { analyseFile, type LoneFile } from '../../engine/lone-file.ts'
import { readPolicy, underPolicy } from '../../engine/policy.ts'
import { DEFAULT_POLICY, type Policy } from '../../policy/policy.ts'
import { verdictOn, type Report } from '../../trust/verdict.ts'
import { choice, parseCommand, readPolicyFile, REPORT_HELP, REPORT_OPTIONS, reportOptions } from '../options.ts'
import { printOutcome } from '../output.ts'
import { scanFolder, type Scanned } from '../scan-folder.ts'
import { showProgress } from '../terminal.ts'

export const help = `Usage: agent-latch scan [OPTIONS] [PATH...]

Checks every agent file in a folder, untracked and ignored ones too. The default is the current folder.
A file, or - for standard input, is checked by its kind if the name tells, else as instructions.

  --as KIND         read the files as instructions, or as a message: untrusted pull request, issue or log text
${REPORT_HELP}`

interface Target {
  typed: string
  /** With every link resolved; `-` for standard input. */
  real: string
  isFolder: boolean
}

export function run(args: string[]): Promise<number> {
  const { values, positionals } = parseCommand(args, { ...REPORT_OPTIONS, as: { type: 'string' } })
  const options = reportOptions(values)
  const as = choice('--as', values.as, ['instructions', 'message'])

  return printOutcome(options, async () => {
    const targets = distinctTargets(positionals.length > 0 ? positionals : ['.'])
    const folders = targets.filter(({ isFolder }) => isFolder)
    if (as && folders[0]) throw new LatchError(`--as applies to files and to -, but ${folders[0].typed} is a folder.`)

    const policy = options.config === undefined ? undefined : await readPolicyFile(options.config)
    const scans: Scanned[] = []
    for (const { real } of folders) scans.push(await scanFolder(real, policy, { alone: folders.length === 1 }))
    const files = targets.filter(({ isFolder }) => !isFolder)
    scans.push(...(await scanFiles(files, as, policy)))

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
  return { ...verdictOn(findings, failing ? thresholdOf(failing) : lenient!), findings, agentFiles }
}

/** A link and its target, named together, are one file. */
function distinctTargets(paths: string[]): Target[] {
  const targets = new Map<string, Target>()
  for (const typed of paths) {
    const target = attempt((): Target => {
      if (typed === '-') return { typed, real: typed, isFolder: false }
      return { typed, real: realpathSync.native(typed), isFolder: statSync(typed).isDirectory() }
    })
    if ('unreadable' in target) throw new LatchError(`Cannot read ${typed}: ${target.unreadable}.`)
    if (!targets.has(target.real)) targets.set(target.real, target)
  }
  return [...targets.values()]
}

/** A file is judged under its own project's policy and by its path there, however it was typed. */
async function scanFiles(files: Target[], as: LoneFile['as'], given: Policy | undefined): Promise<Scanned[]> {
  const limit = byteAllowance()
  const rootOf = memoize((folder) => repositoryRoot(folder) ?? process.cwd())
  const policyAt = memoize(policyIn)
  const scans: Scanned[] = []
  for (const { typed, real } of files) {
    showProgress('Checking files', scans.length, files.length)
    const file = resolve(typed)
    const root = rootOf(dirname(file))
    const path = relativePath(root, file)
    const policy = given ?? (path.startsWith('../') ? DEFAULT_POLICY : await policyAt(root))
    const bytes = real === '-' ? await readStandardInput() : (readFile(real, { limit }) ?? GONE)
    const { findings, agentFiles } = await analyseFile({ path, fullPath: withSlashes(file), bytes, as }, policy)
    const asTyped = <Item>(item: Item) => ({ ...item, path: typed })
    scans.push({ policy, findings: underPolicy(findings, policy).map(asTyped), agentFiles: agentFiles.map(asTyped) })
  }
  return scans
}

function policyIn(root: string): Promise<Policy> {
  return readPolicy(folderTree(root, { enter: (path) => isWithin(path, DEFAULT_POLICY_PATH) }))
}

async function readStandardInput(): Promise<Buffer | Unreadable> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length
    if (size > MAX_FILE_BYTES) return TOO_LARGE
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}
