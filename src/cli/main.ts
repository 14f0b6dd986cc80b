export function main(args: string[]): void {
  process.stderr.write(`agent-latch: not built yet: ${args.join(' ')}\n`)
  process.exitCode = 2
}
