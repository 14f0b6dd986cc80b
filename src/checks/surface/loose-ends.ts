import { isMarkdown } from '../../core/file-kinds.ts'
import { createFinding, type Finding } from '../../core/finding.ts'
import { MAX_LEVELS, type LooseEnd } from '../../surface/surface.ts'
import { surfaceRules } from './rules.ts'

export function looseEndFinding({ why, path, line, target }: LooseEnd, inChange: boolean): Finding {
  if (why === 'too-wide') {
    const message =
      'Its links, globs or commands lead to more than can be followed, so some agent files may be missing.'
    return createFinding(surfaceRules.tooMany, { path, message })
  }
  if (why !== 'outside') {
    const message =
      why === 'loop'
        ? 'This symlink is part of a loop.'
        : `What it leads to was not followed: its imports or its text nest over ${MAX_LEVELS} levels deep.`
    return createFinding(surfaceRules.tooDeep, { path, message })
  }
  if (target === undefined) {
    const message = 'This symlink leads out of the repository, so what the agent loads through it was not read.'
    return createFinding(surfaceRules.outside, { path, message })
  }
  // Importing personal notes, such as `@~/.claude/me.md`, is a documented use. A key file or a new URL is not.
  const isUsual = target.includes('://') ? !inChange : isMarkdown(target)
  // A URL's user part and query are left out, because they may hold a credential.
  const shown = target.replace(/:\/\/[^/@]*@/, '://').split('?', 1)[0]!
  const message = `The agent loads ${shown}, which is outside the repository's files.`
  return createFinding(surfaceRules.outside, { path, line, severity: isUsual ? 'medium' : 'high', message })
}
