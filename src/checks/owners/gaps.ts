// Finds the gaps in one version of CODEOWNERS.
import { createFinding, type Finding } from '../../core/finding.ts'
import { CODEOWNERS_PATHS } from '../../core/own-names.ts'
import { plural, someOf } from '../../core/text.ts'
import {
  codeownersInForce,
  linesToPaste,
  parseCodeowners,
  patternFor,
  sharesOwner,
  type Candidates,
  type Codeowners,
  type OwnerLine,
} from './codeowners.ts'
import { futureFiles, inDisownedFolders, namesAgentFiles } from './probes.ts'
import { ownersRules } from './rules.ts'

const MAX_INVALID_LINES = 50

export function uncovered(candidates: Candidates, paths: readonly string[]): Finding[] {
  const file = codeownersInForce(candidates)
  const unread = unreadPaths(candidates).map((path) => parseCodeowners(path, candidates.get(path)!))
  return paths.flatMap((path) => {
    if (file.covers(path)) return []
    const because = (cause: string, owners = file.usualOwners()) => uncoveredFinding(path, cause, owners)
    const lines = file.matching(path)
    const earlier = lines.findLast(({ owners }) => owners.length > 0)
    const other = unread.find((candidate) => candidate.covers(path))
    if (earlier) {
      const cause = `line ${lines.at(-1)!.line} of ${file.path} takes away the owner that line ${earlier.line} gives`
      return because(cause, earlier.owners)
    }
    if (other) return because(`${other.path} gives it one, but GitHub reads only ${file.path}`, other.ownersOf(path))
    if (file.tooLarge) return because(`${file.path} is too large for GitHub to load`)
    if (candidates.size === 0) return because('the repository has no CODEOWNERS file')
    return because(`no line of ${file.path} gives it one`)
  })
}

export function uncoveredFinding(path: string, cause: string, owners: string[]): Finding {
  const message = `This agent file has no code owner: ${cause}.`
  const suggestion = linesToPaste([patternFor(path)], owners)
  return createFinding(ownersRules.uncovered, { path, message, suggestion, identity: path })
}

/** Reports lines for agent files that a later, more general line overrides. */
export function overridden(file: Codeowners, paths: readonly string[]): Finding[] {
  const specific = new Set(file.lines.filter(({ owners, pattern }) => owners.length > 0 && namesAgentFiles(pattern)))
  const beaten = new Map<OwnerLine, { winner: OwnerLine; paths: string[] }>()
  for (const path of paths) {
    const lines = file.matching(path)
    const [named, winner] = [lines.findLast((line) => specific.has(line)), lines.at(-1)]
    if (!named || !winner?.owners.length || sharesOwner(named.owners, winner.owners)) continue
    if (!beaten.has(named)) beaten.set(named, { winner, paths: [] })
    beaten.get(named)!.paths.push(path)
  }
  return [...beaten].map(([named, { winner, paths }]) =>
    createFinding(ownersRules.overridden, {
      path: file.path,
      line: winner.line,
      message: `This line takes ${someOf(paths)} from ${named.owners.join(' ')}, whom line ${named.line} names.`,
      suggestion: linesToPaste([named.pattern], named.owners),
      identity: named.pattern,
    }),
  )
}

export function unprotected(candidates: Candidates): Finding[] {
  const file = codeownersInForce(candidates)
  if (candidates.size === 0 || file.covers(file.path)) return []
  const message = 'CODEOWNERS has no owner itself, so any reviewer can approve a change to it.'
  const suggestion = linesToPaste([patternFor(file.path)], file.usualOwners())
  return [createFinding(ownersRules.unprotected, { path: file.path, message, suggestion })]
}

export function futureGaps(file: Codeowners): Finding[] {
  const open = [...futureFiles(file), ...inDisownedFolders(file)].filter(({ path }) => !file.covers(path))
  if (open.length === 0) return []
  const patterns = [...new Set(open.map(({ pattern }) => pattern))]
  const examples = open.filter(({ pattern }, at) => pattern !== open[at - 1]?.pattern).slice(0, 3)
  const message = `${plural(patterns.length, 'kind')} of agent file could be added with no code owner, such as ${examples.map(({ path }) => path).join(', ')}.`
  const suggestion = linesToPaste(patterns, file.usualOwners())
  return [createFinding(ownersRules.future, { path: file.path, message, suggestion, identity: 'future' })]
}

export function ignoredParts(candidates: Candidates): Finding[] {
  const { path, lines, tooLarge } = codeownersInForce(candidates)
  const invalid = lines.filter(({ fault }) => fault).slice(0, MAX_INVALID_LINES)
  return [
    ...(tooLarge ? [{ path, message: 'GitHub loads nothing from a CODEOWNERS file of 3 MB or more.' }] : []),
    ...unreadPaths(candidates).map((other) => ({ path: other, message: `GitHub reads ${path}, and never this file.` })),
    ...invalid.map(({ line, pattern, owners, fault }) => ({
      path,
      line,
      message: `GitHub skips this line: ${fault}.`,
      evidence: [pattern, ...owners].join(' '),
    })),
  ].map((details) => createFinding(ownersRules.ignored, details))
}

function unreadPaths(candidates: Candidates): string[] {
  return CODEOWNERS_PATHS.filter((path) => candidates.has(path)).slice(1)
}
