import type { ParsedScript, Redirection } from 'unbash'
import type { Expander } from './expand.ts'
import { derivedFrom } from './marks.ts'
import type { Outcome, System } from './system.ts'

export interface Streams {
  input: string
  captured: boolean
}

interface Scope {
  system: System
  expander: Expander
  cwd: string
  /** Follows the script of `>(...)`. */
  feed: (script: ParsedScript | undefined, input: string) => void
}

/** Runs `body` with its input taken from, and its output sent to, where the redirections say. */
export function redirected(
  redirects: readonly Redirection[],
  { input, captured }: Streams,
  { system, expander, cwd, feed }: Scope,
  body: (streams: Streams) => Outcome,
): Outcome {
  const sinks: ((output: string) => void)[] = []
  let diverted = false
  for (const redirect of redirects) {
    if (redirect.type === 'HereDoc') {
      const { parts, text } = redirect.body
      input = parts && !redirect.delimiter?.quoted ? expander.hereDocument(parts) : text
      continue
    }
    const { target, operator, descriptor } = redirect
    if (!target) continue
    const [first] = target.parts ?? []
    if (operator === '<<<') input = `${expander.text(target)}\n`
    else if (first?.type === 'ProcessSubstitution' && first.operator === '>') {
      sinks.push((output) => feed(first.script, output))
    } else {
      for (const path of expander.fields(target)) {
        if (operator.endsWith('&') && /^(?:\d+-?|-)$/.test(path)) continue
        if (operator.startsWith('<')) input = system.read(path, cwd)
        if (!operator.includes('>')) continue
        const isOutput = !descriptor || (descriptor.type === 'FileDescriptor' && descriptor.value === 1)
        diverted ||= isOutput && !path.startsWith('/dev/')
        sinks.push((output) => system.write(path, cwd, isOutput ? output : derivedFrom(), operator.endsWith('>>')))
      }
    }
  }
  const outcome = body({ input, captured: captured || sinks.length > 0 })
  for (const sink of sinks) sink(outcome.output)
  return diverted ? { ...outcome, output: '' } : outcome
}
