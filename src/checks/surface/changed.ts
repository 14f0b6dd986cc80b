import type { FileKind } from '../../core/file-kinds.ts'
import { createFinding, type Finding } from '../../core/finding.ts'
import { surfaceRules } from './rules.ts'

interface ChangedFile {
  path: string
  kind: FileKind
  agents: string[]
  chain: string[]
  status: 'added' | 'modified' | 'deleted' | 'renamed' | 'present'
  previousPath?: string
}

const LOCK_FILE =
  /(?:^|\/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|bun\.lockb|go\.(?:work\.)?sum|package\.resolved|packages\.lock\.json|conda-lock\.yml|pylock(?:\.[^./]+)?\.toml|\.terraform\.lock\.hcl|[^/]+\.lock(?:file)?)$/i

/** What a file is there for, when no agent loads it. */
const PURPOSES: Partial<Record<FileKind, string>> = {
  policy: 'It sets the policy that later changes are judged by.',
  baseline: 'It records what the agent files should be.',
  codeowners: 'It says who must review the agent files.',
  workflow: 'It runs an agent or the check on agents, or could pose as that check.',
}
const GUARDING_KINDS: FileKind[] = ['policy', 'baseline', 'codeowners']

export function isLockFile(path: string): boolean {
  return LOCK_FILE.test(path)
}

/** `how` describes a change that the status does not show. */
export function changeNotice(file: ChangedFile, how?: string): Finding {
  const { path, kind, agents, chain, status, previousPath } = file
  const what = status === 'renamed' ? `renamed from ${previousPath}` : status
  const loadedBy = agents.length > 0 ? `Loaded by ${agents.join(', ')}.` : PURPOSES[kind]
  const reached = chain.length > 0 ? `Reached through ${chain.join(' -> ')}.` : undefined
  const sentences = [`Agent file ${what}${how ? ` (${how})` : ''}.`, loadedBy, reached].filter(Boolean)
  if (sentences.length === 1) sentences.push('The policy lists it.')
  return createFinding(surfaceRules.changed, { path, message: sentences.join(' '), identity: status })
}

export function checkLockFiles(files: readonly ChangedFile[], lockFiles: readonly string[]): Finding[] {
  // A skill may bring a lock file of its own, which no install of this project wrote.
  const agentPaths = new Set(files.map(({ path }) => path))
  const lockFile = lockFiles.find((path) => !agentPaths.has(path))
  if (lockFile === undefined) return []
  return files
    .filter(({ kind }) => !GUARDING_KINDS.includes(kind))
    .map(({ path, status }) =>
      createFinding(status === 'added' ? surfaceRules.newWithLockFile : surfaceRules.editedWithLockFile, {
        path,
        message: `This agent file is ${status} in the same change as the lock file ${lockFile}. An install may have done that.`,
        identity: status,
      }),
    )
}
