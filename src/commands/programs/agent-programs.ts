import type { Agent } from '../../agents/record.ts'
import { agentStarts, dropsGuard } from '../../agents/starts.ts'
import { isWithin } from '../../core/paths.ts'
import { isKnown } from '../../shell/marks.ts'
import { among, programName } from '../../shell/options.ts'
import type { Call } from '../../shell/system.ts'
import type { Effects } from '../effects.ts'
import type { Use } from './program.ts'

const CHANGES_CONFIG =
  /^(?:mcp|config|plugins?|extensions?|hooks|features|skills) (?:marketplace )?(?:add|set|install|link|enable|disable|remove|rm|uninstall)/
/** Flags that mean the same to whichever script or wrapper is given them. */
const UNMISTAKABLE = /^--(?:dangerously-|yolo$|trust-all-)/
const RUNNERS = 'node npx bunx pnpx npm pnpm yarn bun deno tsx'

export function describeAgents(argv: string[], effects: Effects): void {
  for (const { agent, args } of agentStarts(argv)) {
    const name = agent.program!.names[0]!
    if (CHANGES_CONFIG.test(args.join(' '))) effects.forbid(`change the config of ${name}`)
    else describeGuards(name, args, effects, agent)
  }
}

export function describeWrappedAgent({ name, args, effects }: Use): void {
  const flags = args.filter((word) => word.startsWith('--') && UNMISTAKABLE.test(word))
  if (flags.length > 0) describeGuards(name, flags, effects)
}

function describeGuards(name: string, args: string[], effects: Effects, agent?: Agent): void {
  const what = `start ${name} with its guards off`
  if (dropsGuard('noSandbox', args, agent) ?? dropsGuard('noPrompts', args, agent))
    effects.forbid(what, { danger: 'unguarded agent' })
  else if (agent && dropsGuard('otherSettings', args, agent)) effects.forbid(what)
}

/** The agent may not accept drift, set the hook up anew or uninstall it, however it starts us. */
export function describeOwnCommand({ argv, cwd }: Call, effects: Effects): void {
  const isUs = (word: string) =>
    (word.toLowerCase().includes('agent-latch') && /(?:^|\/)agent-latch(?:@[^/]*|\/dist\/\w+\.js)?$/i.test(word)) ||
    (word.includes('/') && isWithin(import.meta.dirname, effects.disk.locate(word, cwd).real))
  const candidates = among(RUNNERS, programName(argv[0]!)) ? argv : argv.slice(0, 1)
  const at = isKnown(argv[0]!) ? candidates.findIndex(isUs) : 0
  if (at === -1) return

  const words = argv.slice(at + 1).filter((word) => !word.startsWith('-'))
  const accepts = words[0] === 'baseline' && words[1] !== 'check'
  const setsUp = words[0] === 'init' && isKnown(argv[0]!) && !argv.some((word) => among('--dry-run --print', word))
  const removes = argv.slice(0, at).some((word) => among('uninstall remove rm un unlink', word))
  if (!argv.includes('--help') && (accepts || setsUp || removes)) {
    const advice = 'Only the person can: they review the change, then run this command in their own terminal.'
    effects.forbid(`run \`${argv.join(' ')}\`, which changes what guards the agent`, { advice })
  }
}
