import { LatchError } from '../../core/errors.ts'
import { plural } from '../../core/text.ts'
import { ownStagedChange } from '../../disk/next-commit.ts'
import { UNGOVERNED } from '../../engine/governance.ts'
import { analyseChange } from '../../engine/review.ts'
import { printReport } from '../output.ts'

export const help = `Usage: agent-latch pre-commit

Fails when the next commit changes an agent file, unless ALLOW_AGENTS_MD=1. \`init --pre-commit\` makes git run it.`

export async function run(args: string[]): Promise<number> {
  if (args.length > 0) throw new LatchError('pre-commit takes no arguments: it reads what is staged.')
  if (process.env.ALLOW_AGENTS_MD === '1') return 0

  const { agentFiles, findings } = await analyseChange(ownStagedChange('.'), { governance: UNGOVERNED })
  if (agentFiles.length === 0) return 0
  const reason = `This commit changes ${plural(agentFiles.length, 'agent file')}.`
  const nextSteps = [
    { text: 'If you did not mean to, an install or an agent may have written this. Unstage it and find out which.' },
    { text: 'If you did, commit again with:', paste: 'ALLOW_AGENTS_MD=1 git commit' },
  ]
  const serious = findings.filter(({ severity }) => severity === 'high')
  return printReport({ verdict: 'fail', reason, findings: serious, agentFiles, nextSteps }, 'pretty', 'stderr')
}
