// The names that users and their workflows know agent-latch by.

export const DEFAULT_POLICY_PATH = '.github/agent-latch.yml'
/** GitHub uses the first of these that exists, and no other. */
export const CODEOWNERS_PATHS = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'] as const
export const ACTION_MODES = ['gate', 'check', 'audit', 'watch', 'verify', 'restore', 'recheck', 'merge'] as const
export const BASELINE_PATH = '.github/agent-latch.sha256'
/** Made by hand with `sha256sum`. It is checked and never written. */
export const CODEX_BASELINE_PATH = '.codex/agents-md.sha256'
export const BASELINE_PATHS = [BASELINE_PATH, CODEX_BASELINE_PATH]
