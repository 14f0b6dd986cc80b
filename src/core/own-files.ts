// No imports: the catalog and the hook load this on every call.
export const BASELINE_PATH = '.github/agent-latch.sha256'
/** Made by hand with `sha256sum`. It is checked and never written. */
export const CODEX_BASELINE_PATH = '.codex/agents-md.sha256'
export const BASELINE_PATHS = [BASELINE_PATH, CODEX_BASELINE_PATH]

/** Whether a baseline claims to list every file like this one, so that its absence means that it is new. */
export function covers(baselinePath: string, path: string): boolean {
  // A package.json is pinned only when it is imported. One whose scripts an agent runs changes with every install.
  if (BASELINE_PATHS.includes(path) || /(?:^|\/)package\.json$/.test(path)) return false
  return baselinePath !== CODEX_BASELINE_PATH || /(?:^|\/)agents(?:\.override)?\.md$/i.test(path)
}
