import { memoize } from '../core/values.ts'
import { parseJson } from '../formats/json.ts'
import { entriesOf, FormatError, get, textOf } from '../formats/node.ts'

const MANIFEST =
  /(?:^|\/)(?:(?:package|composer|deno|package-lock)\.json|(?:pyproject|cargo|mise|libs\.versions)\.toml|go\.mod|pom\.xml|gemfile|pubspec\.yaml|pnpm-workspace\.yaml|mix\.exs|build\.gradle(?:\.kts)?|requirements[^/]*\.txt|[^/]+\.csproj|\.nvmrc|\.tool-versions)$/i
// Only known suffixes count as part of a version, since free text there could hide an instruction.
const VERSION =
  /(?<![\w.^~])[\^~]?v?\d+(?:\.(?:\d+|[x*]))*(?:[-.+]?(?:alpha|beta|rc|next|canary|dev|pre|post|snapshot|final|release|[\da-f]{12}|\d{1,14}(?!\d))){0,6}/gi

/** Whether a manifest differs only in version numbers, as it does after a dependency update. */
export function onlyVersionsDiffer(path: string, before: string, after: string): boolean {
  return MANIFEST.test(path) && before.replace(VERSION, '0') === after.replace(VERSION, '0')
}

/** The scripts of a package.json that have these names. Undefined if the JSON is broken. */
export function packageScripts(text: string, names: readonly string[]) {
  const wanted = new Set(names)
  return allScripts(text)?.filter(({ name }) => wanted.has(name))
}

// Cached, because the same package.json is asked about once for each script that a hook leads to.
const allScripts = memoize((text) => {
  try {
    const scripts = entriesOf(get(parseJson(text), 'scripts'))
    return scripts.map(([name, node]) => ({ name, command: textOf(node) ?? '', line: node.line }))
  } catch (error) {
    if (error instanceof FormatError) return undefined
    throw error
  }
})

/** A package.json cut down to those scripts, each still on its own line. */
export function scriptsOnly(text: string, names: readonly string[]): string {
  const scripts = packageScripts(text, names)
  if (!scripts) return text
  const lines: string[] = []
  for (const { name, command, line } of scripts) {
    lines[line - 1] = `${lines[line - 1] ?? ''}"${name}": ${JSON.stringify(command)}`
  }
  return lines.join('\n')
}

/** What `scriptsOnly` gives, in a form that stays the same when the scripts only move. */
export function inAnyOrder(scripts: string): string {
  return scripts.split('\n').filter(Boolean).sort().join('\n')
}
