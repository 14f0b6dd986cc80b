import { createFinding, type Finding } from '../../core/finding.ts'
import { codeownersInForce, type Candidates } from './codeowners.ts'
import { linesToPaste, patternFor } from './paste.ts'
import { ownersRules } from './rules.ts'

export interface OwnersInput {
  /** As they will be once the change has merged: the head's where it touches them, else the tip's. */
  head: Candidates
  /** Every agent file that exists once the change has merged, touched or not. */
  agentPaths: readonly string[]
  /** Absent when there is no base. `touched` lists the agent files that the change adds, edits or renames. */
  change?: { tip: Candidates; touched: readonly string[] }
}

export function checkOwners({ head, agentPaths, change }: OwnersInput): Finding[] {
  const file = codeownersInForce(change?.tip ?? head)
  return (change?.touched ?? agentPaths)
    .filter((path) => file.ownersOf(path).length === 0)
    .map((path) =>
      createFinding(ownersRules.uncovered, {
        path,
        message: 'This agent file has no code owner.',
        suggestion: linesToPaste([patternFor(path)], file.ownersOf(file.path)),
      }),
    )
}
