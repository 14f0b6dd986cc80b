import { unescape } from '../shell/print.ts'
import type { Effects } from './effects.ts'

const ENVELOPE_HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to):(.*)/s
const DIFF_HEADER = /^(?:(?:---|\+\+\+|\*\*\*|Index:) |(?:rename|copy) (?:from|to) )([^\t]+)/
const GIT_HEADER = /^diff --git (".*?"|\S+) (.+)/

/** Codex's `apply_patch` format, whose headers may be indented. */
export function describeEnvelope(patch: string, cwd: string, effects: Effects): void {
  const files: { verb: string; path: string; added: string[] }[] = []
  for (const line of patch.split('\n')) {
    const [, verb, path] = ENVELOPE_HEADER.exec(line.trim()) ?? []
    if (verb && path) files.push({ verb, path: effects.withHome(path.trim()), added: [] })
    else if (line.startsWith('+')) files.at(-1)?.added.push(`${line.slice(1)}\n`)
  }
  if (files.length === 0) effects.forbid('apply a patch that names no file')
  for (const { verb, path, added } of files) {
    if (verb === 'Delete File') effects.change(path, cwd, { content: null, follow: false })
    else if (verb === 'Add File') effects.change(path, cwd, { content: added.join('') })
    else effects.change(path, cwd, { added: added.join('') })
  }
}

/** The paths that a unified or context diff touches, less `strip` leading folders; without it, `a/` and `b/`. */
export function diffPaths(diff: string, strip?: number): string[] {
  const lines = diff.split('\n')
  const names = lines.flatMap((line, at) => {
    const git = GIT_HEADER.exec(line)
    if (git) return git.slice(1)
    // Inside a hunk, a removed line that starts with `-- ` looks the same.
    if (line.startsWith('--- ') && !/^(?:\+\+\+ |\*{15})/.test(lines[at + 1] ?? '')) return []
    const name = DIFF_HEADER.exec(line)?.[1]
    return name === undefined ? [] : [/^(?:rename|copy)/.test(line) ? `${'a/'.repeat(strip ?? 1)}${name}` : name]
  })
  return names
    .map((name) => (name.startsWith('"') ? unescape(name.trim().slice(1, -1)) : name.trim()))
    .filter((name) => name !== '/dev/null')
    .map((name) => (strip === undefined ? name.replace(/^[ab]\//, '') : name.split('/').slice(strip).join('/')))
}
