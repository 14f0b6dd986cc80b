// The commands that the plain route takes. Each must mean nothing to the full analysis beyond reading its arguments.

/** Each entry is a pattern for a command's first words. */
const startsWith = (...entries: string[]) => new RegExp(`^(?:${entries.join('|')})(?: |$)`)

/** These print what they are given or find. */
const READERS = startsWith(
  'ls|cat|head|tail|wc|nl|grep|rg|pwd|echo|true|sleep|stat|which|du|diff',
  'tree(?!.* -\\w*o)',
  'git (?:status|diff|log|show|branch|switch|add|commit|blame|rev-parse|ls-files)',
  'sed -n \\d+,\\d+p(?!.* -)',
  'find(?!.* -(?:de|ex|ok|f))',
)
/** These run the project's own code, whose effects the hook does not see in any case. */
const BUILDERS = startsWith(
  'npm (?:run|test|start)|bun (?:run|test)|pnpm|yarn|cargo|dotnet|composer|go (?:test|build|vet|fmt|mod|generate)',
  'make|just|task|mvn|gradle|cmake|ctest|bazel|swift|flutter|dart|mix|rake|rspec|tox|nox|golangci-lint|sort',
  'tsc|eslint|prettier|biome|jest|vitest|playwright|turbo|nx|docker compose (?:up|down|build|logs|ps)',
  '(?:python3? -m )?(?:pytest|unittest|ruff|mypy|black|pyright)',
  '(?:node|tsx|python3?|bash|sh) \\w[\\w./-]*|\\./(?:gradlew|mvnw|[\\w/-]+\\.sh)',
)
const RUNNER = /^(?:uv run|poetry run|bundle exec|pnpm exec) /

/** A flag that may name a file to write, a registry or a command, or that has its value attached. */
const ODD_FLAG =
  /^--?(?:out|log|report|dest|write|fix|in(?:-|pl|d)|pre|source)|^-.*(?:registry|proxy|config|=.*\W)|^-[a-z\d]*[^\w=-]|^-[a-z]*[fg]\w/i
/** A word that turns a build tool into an installer, a wrapper, or a way to reach us or the network. */
const ODD_IN_BUILD = startsWith(
  '-[a-z]*[ow].*|\\w+=.*|.*://.*|.*agent-latch.*|.*\\bdist/.*',
  'add|a|i|in|install|ci|up|update|upgrade|require|package|config|set|sources?|dlx|exec|x|init|baseline',
  'rm|mv|cp|tee|sed|sh|bash|curl|wget|rimraf|shx',
)

/** Whether it is one of those readers or build tools, whatever its arguments. */
export function isEveryday(argv: string[]): boolean {
  return [READERS, BUILDERS].some((pattern) => pattern.test(argv.join(' ')))
}

/** `reader` or `builder` for a command that the plain route may take. */
export function plainKind(argv: string[]): 'reader' | 'builder' | undefined {
  if (argv.some((word) => ODD_FLAG.test(word) || word.startsWith('/proc'))) return undefined
  // A space inside a word must not pass for the gap between two.
  const line = argv.map((word) => word.replaceAll(' ', '_')).join(' ')
  if (READERS.test(line)) return 'reader'
  const command = line.replace(RUNNER, '')
  const [, ...args] = command.split(' ')
  return BUILDERS.test(command) && !args.some((word) => ODD_IN_BUILD.test(word)) ? 'builder' : undefined
}
