import { isInDependency } from '../surface/paths.ts'

const BY_PRODUCT = /(?:^|\/)(?:__pycache__\/[^/]+\.pyc|\.DS_Store)$/
// Only outside the workspace, where paths start with `~`, `/` or a drive.
const OUTSIDE = /^(?:~?\/|[a-z]:)/i
const KEPT_BY_AGENT =
  /\/(?:projects\/[^/]+\/memory|skills\/\.system|plugins\/(?:cache|data|marketplaces))\/|\/plugins\/(?:known_marketplaces|blocklist|[\w-]+-cache)\.json$/

/** Whether a package manager, an interpreter or an agent rewrites this file in the ordinary course of its work. */
export function isToolManaged(path: string): boolean {
  return isInDependency(path) || BY_PRODUCT.test(path) || agentStoreOf(path) !== undefined
}

/** The part of a home folder that holds this file, if an agent keeps that part up by itself. */
export function agentStoreOf(path: string): string | undefined {
  const match = OUTSIDE.test(path) ? KEPT_BY_AGENT.exec(path.replaceAll('\\', '/')) : null
  return match ? path.slice(0, match.index + match[0].length) : undefined
}
