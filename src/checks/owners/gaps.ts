// What one version of CODEOWNERS leaves open.
import { createFinding, type Finding } from '../../core/finding.ts'
import { CODEOWNERS_PATHS } from '../../core/own-names.ts'
import { plural, someOf } from '../../core/text.ts'
import {
  codeownersInForce,
  linesToPaste,
  parseCodeowners,
  patternFor,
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
  const causeFor = (path: string): { cause: string; owners?: string[] } => {
    const lines = file.matching(path)
    const earlier = lines.findLast(({ owners }) => owners.length > 0)
    const shadowed = unread.find((other) => other.ownersOf(path).length > 0)
    if (earlier)
      return {
        cause: `line ${lines.at(-1)!.line} of ${file.path} takes away the owner that line ${earlier.line} gives`,
        owners: earlier.owners,
      }
    if (shadowed)
      return {
        cause: `${shadowed.path} gives it one, but GitHub reads only ${file.path}`,
        owners: shadowed.ownersOf(path),
      }
    if (file.tooLarge) return { cause: `${file.path} is too large for GitHub to load` }
    return {
      cause: candidates.size > 0 ? `no line of ${file.path} gives it one` : 'the repository has no CODEOWNERS file',
    }
  }
  return paths
    .filter((path) => file.ownersOf(path).length === 0)
    .map((path) => {
      const { cause, owners = file.usualOwners() } = causeFor(path)
      const message = `This agent file has no code owner: ${cause}.`
      return createFinding(ownersRules.uncovered, {
        path,
        message,
        suggestion: linesToPaste([patternFor(path)], owners),
        identity: path,
      })
    })
}

/** Lines written for agent files that a later, general line beats. */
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

export function sharesOwner(some: string[], others: string[]): boolean {
  const names = new Set(some.map((owner) => owner.toLowerCase()))
  return others.some((owner) => names.has(owner.toLowerCase()))
}

export function unprotected(candidates: Candidates): Finding[] {
  const file = codeownersInForce(candidates)
  if (candidates.size === 0 || file.ownersOf(file.path).length > 0) return []
  const message = 'CODEOWNERS has no owner itself, so any reviewer can approve a change to it.'
  const suggestion = linesToPaste([patternFor(file.path)], file.usualOwners())
  return [createFinding(ownersRules.unprotected, { path: file.path, message, suggestion })]
}

export function futureGaps(file: Codeowners): Finding[] {
  const open = [...futureFiles(file), ...inDisownedFolders(file)].filter(({ path }) => file.ownersOf(path).length === 0)
  if (open.length === 0) return []
  const patterns = [...new Set(open.map(({ pattern }) => pattern))]
  const examples = open.filter(({ pattern }, at) => pattern !== open[at - 1]?.pattern).slice(0, 3)
  return [
    createFinding(ownersRules.future, {
      path: file.path,
      message: `${plural(patterns.length, 'kind')} of agent file could be added with no code owner, such as ${examples.map(({ path }) => path).join(', ')}.`,
      suggestion: linesToPaste(patterns, file.usualOwners()),
      identity: 'future',
    }),
  ]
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
