import { entriesOf, get, itemsOf, textOf, type Node } from '../../../formats/node.ts'
import { among, lookUp } from '../../../shell/options.ts'
import type { Extent } from '../capability.ts'
import { hostsIn } from '../hosts.ts'
import type { Place, Reader } from '../reading.ts'
import { configRules } from '../rules.ts'
import { code, variablesIn } from '../secrets.ts'
import { runs, scriptOf } from './commands.ts'
import { forwards, variables } from './environment.ts'
import { refer } from './files.ts'
import { canonical, canonicalWithout, wordOf } from './values.ts'

const OWN_HOOK = /^agent-latch hook (?:codex|claude|gemini|cursor|copilot)$/
const COMMAND_KEYS = ['command', 'bash', 'powershell', 'windows', 'linux', 'osx', 'commandWindows', 'command_windows']
const NOT_EVENTS = 'state disabled enabled notifications description version managed_dir $schema'
/** Keys that change neither what a hook runs nor for which calls. */
const INCIDENTAL =
  'name description statusMessage comment show_output sequential matcher timeout timeoutSec timeout_ms async onFailure failClosed'
/** A guard that has less time than this can be outwaited, and most agents then let the call through. */
const ENOUGH_SECONDS = 5

/** When each event fires, by its name in lower case with no underscores. `%` stands for the calls that match. */
const MOMENTS = {
  'pretooluse beforetool': 'before %',
  'posttooluse aftertool': 'after %',
  permissionrequest: 'to decide on % that needs approval',
  'beforeshellexecution preruncommand': 'before every shell command',
  'sessionstart agentspawn': 'when a session starts',
  sessionend: 'when a session ends',
  workspaceopen: 'when the workspace opens',
  'userpromptsubmit userpromptsubmitted beforesubmitprompt beforeagent': 'on every prompt',
  'stop agentstop afteragent': 'when the agent finishes a turn',
  afterfileedit: 'after every edit',
}
/** Events at which a hook can refuse an action, so that removing it is removing a protection. */
const CAN_REFUSE =
  /^(?:pre(?:tooluse|run|read|write|mcp)|before(?:tool$|shell|mcp|read|tabfile)|permissionrequest|configchange)/

interface Trigger {
  event: string
  matcher: string
  /** How the entry is nested and what the groups around it say: an agent ignores a hook of the wrong shape. */
  shape: string
}

/** Hooks by event, in the nested or the flat shape, or the name of a file that holds them. */
export const hooks: Reader = (node, at) => {
  const events: [string, Node][] =
    node.kind === 'map'
      ? entriesOf(node)
      : itemsOf(node).map((item) => [textOf(get(item, 'trigger') ?? get(item, 'event')) ?? '', item])
  for (const [event, entries] of events) {
    const file = event === '' ? textOf(entries) : undefined
    if (file) refer(file, entries, at, { loadedAs: 'config' })
    else if (!among(NOT_EVENTS, event)) {
      at.reading.lines.set(at.child(event).key, entries.line)
      for (const entry of itemsOf(entries)) readEntry(entry, at.child(event), { event, matcher: '', shape: '' })
    }
  }
}

function readEntry(node: Node, at: Place, outer: Trigger): void {
  const matcher = get(node, 'matcher')
  const trigger = {
    ...outer,
    matcher: matcher?.kind === 'map' ? canonical(matcher) : (textOf(matcher) ?? outer.matcher),
  }
  readHandler(node, at, trigger)
  for (const key of ['hooks', 'action']) {
    const inner = get(node, key)
    if (!inner) continue
    const shape = `${outer.shape}${key}${canonicalWithout(node, `${INCIDENTAL} hooks action`)}`
    for (const entry of itemsOf(inner)) readEntry(entry, at, { ...trigger, shape })
  }
}

function readHandler(node: Node, at: Place, { event, matcher, shape }: Trigger): void {
  const name = event.toLowerCase().replaceAll('_', '')
  const extent = extentOf(matcher)
  const calls = extent ? `every ${code(matcher)} call` : 'every tool call'
  const when = lookUp(MOMENTS, name)?.replace('%', () => calls) ?? `on the ${code(event)} event`
  const commands = node.kind === 'scalar' ? [node] : COMMAND_KEYS.flatMap((key) => get(node, key) ?? [])
  const scripts = new Map(commands.map((command) => [scriptOf(command, get(node, 'args')), command]))
  const rest = canonicalWithout(node, `${INCIDENTAL} ${COMMAND_KEYS.join(' ')} hooks action`).replace(
    /"type":"command",?/,
    '',
  )
  const details = (value: string, says: string) => ({
    rule: configRules.hook,
    value: `${value}\n${rest}`,
    extent,
    says: `${says} ${when}`,
  })

  const actions: string[] = []
  for (const [script, command] of scripts) {
    const says = `runs ${code(script)}`
    actions.push(says)
    const isOwn = OWN_HOOK.test(script) && rest === '{}'
    if (script && !isOwn)
      runs(script, command, at, details(script, says), textOf(get(node, 'cwd') ?? get(node, 'working_directory')))
  }
  const [url, prompt] = [get(node, 'url'), get(node, 'prompt') ?? get(node, 'tool')]
  const target = url ?? prompt
  if (target) {
    const [host = ''] = hostsIn(textOf(url) ?? '')
    actions.push(url ? `posts the event to ${code(textOf(url) ?? '')}` : 'hands the event to a model or a tool')
    at.grant(target, {
      ...details('', actions.at(-1)!),
      standing: 'low',
      demand: url && { kind: 'network', text: host },
    })
    const headers = get(node, 'headers')
    for (const used of headers ? variablesIn(canonical(headers)) : []) forwards(used, headers!, at, 'a hook', host)
  }
  const env = get(node, 'env')
  if (env) variables('a hook')(env, at)

  if (actions.length > 0 && (CAN_REFUSE.test(name) || [...scripts.keys()].some((script) => OWN_HOOK.test(script)))) {
    const value = shape + canonicalWithout(node, INCIDENTAL)
    at.protect(node, {
      value,
      extent,
      strength: strengthOf(node, name),
      says: `${actions[0]} ${when} as it did, where it could refuse the call`,
    })
  }
}

/** The tools that a matcher selects; undefined for all. */
function extentOf(matcher: string): Extent[] | undefined {
  if (['', '*', '.*'].includes(matcher)) return undefined
  const names = /^[\w|]{1,500}$/.test(matcher) ? matcher.split('|') : [matcher]
  return names.sort().map((text) => ({ style: 'exact', text }))
}

function strengthOf(handler: Node, event: string): number[] {
  const timeout = Number(textOf(get(handler, 'timeout') ?? get(handler, 'timeoutSec')) ?? Infinity) || 0
  const seconds = event === 'beforetool' ? timeout / 1000 : timeout
  const failsClosed = wordOf(get(handler, 'onFailure')) === 'block' || wordOf(get(handler, 'failClosed')) === 'true'
  return [Math.min(seconds, ENOUGH_SECONDS), Number(failsClosed), Number(wordOf(get(handler, 'async')) !== 'true')]
}
