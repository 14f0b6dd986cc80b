import { checkConfig, permitsOf } from '../checks/config/index.ts'
import { checkContent } from '../checks/content/index.ts'
import type { TextKind } from '../checks/content/venue.ts'
import { surfaceRules } from '../checks/surface/rules.ts'
import { checkWorkflow } from '../checks/workflow/check.ts'
import { hasBinaryName, isEnvFile } from '../core/file-kinds.ts'
import type { FileVersions } from '../core/file-versions.ts'
import { createFinding, type Finding } from '../core/finding.ts'
import type { Guard } from '../policy/policy.ts'
import { scriptsOnly } from '../surface/manifests.ts'
import { holdsSettings, isTooDeep, orIfTooDeep } from '../surface/references.ts'
import { MAX_LEVELS } from '../surface/surface.ts'
import type { AgentFile } from './analysis.ts'
import { fileTextOf, versionText, type Examined, type Version } from './examined.ts'

export interface CheckOptions {
  inChange: boolean
  guard?: Guard
}

const LFS_POINTER = 'version https://git-lfs.github.com/spec/'

/** Runs every check that concerns one agent file alone. */
export function checkFile(subject: Examined, options: CheckOptions): Finding[] {
  const { path, loaded, before, after } = subject
  const refusal = refusalOf(subject, options)
  if (after?.content && 'unreadable' in after.content) return refusal
  if (isBinary(after) && hasBinaryName(loaded.loadedAt)) return []

  const file = { path, before: relevantText(subject, before), after: relevantText(subject, after) }
  if (file.before === file.after && subject.status !== 'renamed') return refusal
  try {
    return [...refusal, ...textFindings(subject, file), ...settingsFindings(subject, file, options)]
  } catch (error) {
    if (!isTooDeep(error)) throw error
    return [createFinding(surfaceRules.tooDeep, { path, message: `It could not be checked: ${error.message}` })]
  }
}

/** The file as reports show it. */
export function describeFile(subject: Examined, owners: string[]): AgentFile {
  const { path, loaded, status, previousPath, before, after } = subject
  const { kind, agents, chain, loadedAt } = loaded
  const shown = (version?: Version) => (isBinary(version) ? undefined : versionText(version))
  const text = holdsSettings(loaded) ? fileTextOf(after) : undefined
  const permits = text === undefined ? [] : orIfTooDeep([], () => permitsOf(loadedAt, text))
  const texts = { loadedAt: isEnvFile(path) ? path : loadedAt, before: shown(before), after: shown(after) }
  return { path, kind, agents, chain, status, previousPath, ...texts, owners, permits }
}

/** A finding's evidence would show the values in an `.env` file. */
export function withoutEvidence(findings: Finding[]): Finding[] {
  return findings.map((finding) => ({ ...finding, evidence: undefined }))
}

/** Why the file, as it now stands, could not be read in full. */
export function refusalOf({ path, after }: Examined, { inChange }: CheckOptions): Finding[] {
  if (!after) return []
  const { entry, content } = after
  if (entry.kind === 'submodule') {
    const message = `This submodule, at commit ${entry.id}, supplies agent files that were not read.`
    return [createFinding(surfaceRules.submodule, { path, message, severity: inChange ? 'medium' : 'low' })]
  }
  if (content && 'unreadable' in content) {
    return [createFinding(surfaceRules.unreadable, { path, message: `It was not read: ${content.unreadable}.` })]
  }
  if (content?.text.startsWith(LFS_POINTER)) {
    return [createFinding(surfaceRules.unreadable, { path, message: 'It was not read: its text is kept in Git LFS.' })]
  }
  if (content?.notText) {
    return [createFinding(surfaceRules.notText, { path, message: `It should be text, but ${content.notText}.` })]
  }
  if (path.split('/').length - 1 <= MAX_LEVELS) return []
  return [createFinding(surfaceRules.tooDeep, { path, message: `It lies more than ${MAX_LEVELS} folders deep.` })]
}

function relevantText({ loaded: { scripts, imported } }: Examined, version?: Version): string | undefined {
  const text = fileTextOf(version)
  if (text === undefined) return undefined
  if (isBinary(version)) return readablePart(text)
  return scripts && !imported ? scriptsOnly(text, scripts) : text
}

/** What a reader could make out in a file that is not text. The noise of real binary data is left out. */
export function readablePart(text: string): string {
  const lines = text.replaceAll('\0', '').split('\n')
  return lines
    .map((line) => (line.includes('\uFFFD') ? (line.match(/[\x20-\x7E]{16,}/g) ?? []).join(' ') : line))
    .join('\n')
}

function textFindings(subject: Examined, file: FileVersions): Finding[] {
  const { kind } = subject.loaded
  const as: TextKind = kind === 'instructions' || kind === 'script' ? kind : 'config'
  const findings = checkContent(file, as)
  return holdsSecrets(subject) ? withoutEvidence(findings) : findings
}

function settingsFindings(subject: Examined, file: FileVersions, options: CheckOptions): Finding[] {
  const { path, loaded, after, previouslyLoadedAt: previousPath } = subject
  if (isBinary(after) && loaded.kind === 'instructions') return []
  // These checks go by the name that the agent sees, which is the link's for a file behind one.
  const seen = { ...file, path: loaded.loadedAt }
  const atRealPath = (finding: Finding) => ({ ...finding, path })
  if (loaded.kind === 'workflow') return checkWorkflow(seen, options).map(atRealPath)
  return holdsSettings(loaded) ? checkConfig(seen, { ...options, previousPath }).map(atRealPath) : []
}

function isBinary(version: Version | undefined): boolean {
  return version?.content !== undefined && 'text' in version.content && version.content.notText !== undefined
}

function holdsSecrets({ path, loaded }: Examined): boolean {
  return isEnvFile(path) || isEnvFile(loaded.loadedAt)
}
