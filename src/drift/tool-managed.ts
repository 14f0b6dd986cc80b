import { isInDependency } from '../core/paths.ts'
import type { Loaded } from '../surface/surface.ts'

const BY_PRODUCT = /(?:^|\/)(?:__pycache__\/[^/]+\.pyc|\.DS_Store)$/
// Only outside the workspace, where paths start with `~`, `/` or a drive.
const OUTSIDE = /^(?:~?\/|[a-z]:)/i
// Not below an agent's own folder, where `deps` is just the name of a skill or a command.
const VENDORED = /^(?:(?!\.|skills?\/)[^/]+\/)*(?:vendor|Pods|deps|target)\//
const KEPT_BY_AGENT =
  /\/(?:projects\/[^/]+\/memory|skills\/\.system|plugins\/(?:cache|data|marketplaces))\/|\/plugins\/(?:known_marketplaces|blocklist|[\w-]+-cache)\.json$/

/** Whether a package manager, an interpreter or an agent rewrites this file in the ordinary course of its work. */
export function isToolManaged(path: string): boolean {
  return isInDependency(path) || BY_PRODUCT.test(path) || agentStoreOf(path) !== undefined
}

/** Whether it lies where a package manager or a build may write, and nothing outside such folders loads it. */
export function isVendored(path: string, loaded?: Loaded): boolean {
  const { loadedAt = path, chain: [start = path] = [] } = loaded ?? {}
  return [path, loadedAt, start].every((name) => !OUTSIDE.test(name) && VENDORED.test(name))
}

/** The part of a home folder that holds this file, if an agent keeps that part up by itself. */
export function agentStoreOf(path: string): string | undefined {
  const match = OUTSIDE.test(path) ? KEPT_BY_AGENT.exec(path.replaceAll('\\', '/')) : null
  return match ? path.slice(0, match.index + match[0].length) : undefined
}
