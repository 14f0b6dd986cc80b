import { constants } from 'node:os'
import { LatchError, messageOf } from '../../core/errors.ts'
import { isFrom } from '../../core/finding.ts'
import { inert } from '../../core/visible.ts'
import { baselineReport, globalDrift, unpinned, workspaceDrift } from '../../drift/check-baseline.ts'
import { withoutWorkFiles, workspaceFiles } from '../../drift/inventory.ts'
import { compareSnapshot, filesInReach, snapshotOf, type Snapshot } from '../../drift/snapshot.ts'
import { analyseTree } from '../../engine/audit.ts'
import { policyAccount } from '../../engine/policy.ts'
import { verdictOn, type Report } from '../../trust/verdict.ts'
import { guardedEnvironment, runChild, type Ending } from '../exec/child.ts'
import { launchFolder, type Project } from '../exec/launch-folder.ts'
import { itemsGiven, parseCommand, REPORT_HELP, REPORT_OPTIONS, reportOptions, type ReportOptions } from '../options.ts'
import { printReport } from '../output.ts'
import { clearProgress, showProgress } from '../terminal.ts'
import { driftPolicy, openWorkspace } from '../workspace.ts'

export const help = `Usage: agent-latch exec [OPTIONS] -- COMMAND...

Runs an install or an agent. First it checks the folder, the baselines and the agent files, and it withholds
environment variables that look secret. Afterwards it reports the agent files that changed, on standard error.

  --keep NAMES      pass these variables although they look secret; repeat it, or separate names with commas
  --trusted-root DIR  start only in or under this folder, and let its policy waive findings;
                    also read from ~/.config/agent-latch/trusted-roots
${REPORT_HELP}
When it finds nothing, the exit status is the command's own.`

const SET_ASIDE =
  "The project's policy lowers or ignores findings, which counts only under a trusted root. If you trust it, add its folder to ~/.config/agent-latch/trusted-roots, or pass --trusted-root."

const OPTIONS = {
  ...REPORT_OPTIONS,
  keep: { type: 'string', multiple: true },
  'trusted-root': { type: 'string', multiple: true },
} as const

export async function run(args: string[]): Promise<number> {
  const divider = args.indexOf('--')
  const [program, ...rest] = divider === -1 ? [] : args.slice(divider + 1)
  const usage = new LatchError('Put the command after two dashes, as in `agent-latch exec -- npm install`.')
  if (!program) throw usage
  const { values, positionals } = parseCommand(args.slice(0, divider), OPTIONS)
  if (positionals.length > 0) throw usage
  const options = reportOptions(values)
  const print = (report: Report) => printReport(report, options.format, 'stderr')

  const project = launchFolder(process.cwd(), process.env, values['trusted-root'] ?? [])
  const checked = await checkBeforeStart(project, options)
  if ('verdict' in checked) return print({ ...checked, reason: `${checked.reason} ${program} was not started.` })

  const { passed, withheld } = guardedEnvironment(process.env, program, itemsGiven(values.keep))
  clearProgress()
  if (withheld.length > 0 && options.format === 'pretty')
    say(`withheld ${withheld.join(', ')}; --keep NAME passes one.`)

  const ending = await runChild(program, rest, passed).catch((error: NodeJS.ErrnoException): Ending => {
    const missing = error.code === 'ENOENT'
    say(`Cannot start ${program}: ${missing ? 'there is no such command' : messageOf(error)}.`)
    return { code: missing ? 127 : 126 }
  })
  const report = await compareSnapshot(checked, project.root, process.env, `while ${program} ran`)
  if (report.findings.length > 0 || options.format !== 'pretty') await print(report)
  return report.verdict === 'pass' ? endLike(ending) : 1
}

/** The state to compare with afterwards, or why the command may not start. */
async function checkBeforeStart({ root, isTrusted }: Project, options: ReportOptions): Promise<Snapshot | Report> {
  const { env } = process
  const { failOn, governance } = options
  const { tree, scope, policyFor, isSetAside } = await openWorkspace(root, options, { isTrusted })
  const nextSteps = isSetAside ? [{ text: SET_ASIDE }] : undefined
  const found = await workspaceFiles(root, tree, scope)

  const inHome = baselineReport(globalDrift(env) ?? [], root, await driftPolicy({ failOn, governance }))
  if (inHome.verdict !== 'pass') return inHome
  const unreadable = found.filter(({ content }) => 'unreadable' in content)
  const drifted = (await workspaceDrift(root, found, env)) ?? unreadable.map(unpinned)
  const inProject = baselineReport(drifted, root, await policyFor(drifted))
  if (inProject.verdict !== 'pass')
    return { ...inProject, nextSteps: [...(inProject.nextSteps ?? []), ...(nextSteps ?? [])] }

  const scanned = await analyseTree(tree, { ...scope, governance, onProgress: showProgress })
  // Drift is judged above, where untracked files are known. Neither a code owner nor a CI workflow bears on this machine.
  const local = scanned.findings.filter((finding) => !isFrom(finding, 'drift', 'owners', 'workflow'))
  const findings = await withoutWorkFiles(local, root, tree, scope)
  const verdict = verdictOn(findings, scope.policy.failOn)
  if (verdict.verdict !== 'pass')
    return { ...verdict, findings, agentFiles: [], nextSteps, ...policyAccount([scanned.policy]) }
  return snapshotOf(filesInReach(root, found, [env]), root, scope, env)
}

/** A shell that waits for us learns of a signal only if we die of it too. */
function endLike(ending: Ending): number {
  if ('code' in ending) return ending.code
  // Node would start its debugger on SIGUSR1.
  if (ending.signal !== 'SIGUSR1') process.kill(process.pid, ending.signal)
  return 128 + constants.signals[ending.signal]
}

function say(text: string): void {
  process.stderr.write(`agent-latch: ${inert(text)}\n`)
}
