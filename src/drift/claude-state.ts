import { readFileSync } from 'node:fs'
import { sha256 } from '../core/hash.ts'
import { toText } from '../core/text.ts'
import type { Unreadable } from '../core/tree.ts'
import { readDiskFile, type DiskFile } from './hashed-file.ts'

/** Claude Code rewrites this file on every run, and keeps MCP servers in it among counters and caches. */
export const CLAUDE_STATE = '.claude.json'
const SETTINGS = ['mcpServers', 'allowedTools', 'enabledMcpjsonServers', 'enableAllProjectMcpServers']

type Table = Record<string, unknown>

/** The file as if it held only its settings. With none, it is as good as absent. */
export function readStateSettings(file: string): DiskFile | Unreadable | undefined {
  const found = readDiskFile(file, { follow: true })
  if (!found || 'unreadable' in found) return found
  try {
    const state = JSON.parse(toText(found.bytes ?? readFileSync(file)).trim() || '{}') as Table
    const projects = Object.entries((state.projects ?? {}) as Record<string, Table>)
    const settings = withoutEmpty([
      ...settingsOf(state),
      ['projects', withoutEmpty(projects.map(([path, project]) => [path, withoutEmpty(settingsOf(project))]))],
    ])
    const bytes = Buffer.from(`${JSON.stringify(settings, undefined, 2)}\n`)
    return isEmpty(settings) ? undefined : { digest: sha256(bytes), of: 'settings', bytes }
  } catch {
    // The parser's own message would quote the file, which holds tokens.
    return { unreadable: 'it is not the JSON that Claude Code writes' }
  }
}

function settingsOf(table: Table): [string, unknown][] {
  return SETTINGS.map((key) => [key, table[key]])
}

function withoutEmpty(entries: [string, unknown][]): Table {
  return Object.fromEntries(entries.filter(([, value]) => !isEmpty(value)).sort(([a], [b]) => (a < b ? -1 : 1)))
}

function isEmpty(value: unknown): boolean {
  return !value || (typeof value === 'object' && Object.keys(value).length === 0)
}
