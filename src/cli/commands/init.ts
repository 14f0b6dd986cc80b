import { realpathSync } from 'node:fs'
import { classify, codeownersPatterns } from '../../agents/catalog.ts'
import { HOOK_IDS, HOOKED_AGENTS } from '../../agents/index.ts'
import type { HookedAgent } from '../../agents/record.ts'
import { isOwner } from '../../checks/owners/codeowners.ts'
import { hostsOfList } from '../../commands/allowed-hosts.ts'
import { LatchError } from '../../core/errors.ts'
import { kindByName } from '../../core/file-kinds.ts'
import { changedLines, unifiedDiff } from '../../core/line-diff.ts'
import { BASELINE_PATH } from '../../core/own-names.ts'
import { inert } from '../../core/visible.ts'
import { statOf } from '../../disk/files.ts'
import { isSparse } from '../../disk/left-out.ts'
import { globalBaselineFile, homeFolder } from '../../disk/locations.ts'
import { writeBaselines } from '../../drift/write-baseline.ts'
import { UNGOVERNED } from '../../engine/governance.ts'
import { maskFile, secretMasker } from '../../secrets/mask.ts'
import { apply, recalled, remember } from '../init/apply.ts'
import { isPending, type Edit } from '../init/edit.ts'
import { planHookRemoval, planHooks } from '../init/hooks.ts'
import { folded } from '../init/owner-patterns.ts'
import { planInit, planRemoval, projectAgentPaths, type InitOptions } from '../init/plan.ts'
import { CLI_CONFIG_KEY } from '../init/pre-commit.ts'
import { ADMIN_STEPS, RULESET } from '../init/ruleset.ts'
import { SANDBOX_SNIPPETS } from '../init/sandbox.ts'
import { choice, itemsGiven, parseCommand } from '../options.ts'
import { print } from '../terminal.ts'
import { openWholeProject } from '../whole-project.ts'
import { currentProject } from '../workspace.ts'

const SNIPPETS = Object.keys(SANDBOX_SNIPPETS) as (keyof typeof SANDBOX_SNIPPETS)[]

export const help = `Usage: agent-latch init [OPTIONS]

Sets this repository up: three workflows for the check and the audit, CODEOWNERS lines, and a policy file.
It keeps every existing line, and is safe to run again.

  --gate                   put the gate into the agent workflows that you have; with --owner, set up the rest too
  --action OWNER/REPO@REF  the copy of the action that the workflows run; best a full commit SHA
  --ref REF                the ref alone
  --owner OWNER            the @user or @org/team that owns the agent files; may be repeated
  --baseline               also record the agent files' hashes
  --agents-md              also add a section on untrusted content to AGENTS.md
  --pre-commit             also add a git hook that stops changes to agent files unless ALLOW_AGENTS_MD=1
  --hook AGENT             install the tool-call hook: ${HOOK_IDS.join(', ')} or all; may be repeated;
                           with --owner, --action or --ref, set up the rest too
  --global                 with --hook or --remove: in your home folder, for every project
  --remove                 take out what init put in, or only the parts that the other options name
  --dry-run                show what would be written, and write nothing
  --print NAME             only print the ruleset (NAME is ruleset), or any of these sandbox settings to paste:
                           ${SNIPPETS.join(', ')}`

const OPTIONS = {
  gate: { type: 'boolean' },
  action: { type: 'string' },
  ref: { type: 'string' },
  owner: { type: 'string', multiple: true },
  baseline: { type: 'boolean' },
  'agents-md': { type: 'boolean' },
  'pre-commit': { type: 'boolean' },
  hook: { type: 'string', multiple: true },
  global: { type: 'boolean' },
  remove: { type: 'boolean' },
  'dry-run': { type: 'boolean' },
  print: { type: 'string', multiple: true },
} as const

const SHOWN_PATTERNS = 12
/** Set where `init` wrote the baseline, which looks like any other. */
const BASELINE_CONFIG_KEY = 'agent-latch.baseline'
const PIN_AGAIN =
  'Review `agent-latch baseline check`, then `git add` these files and run `agent-latch baseline write`.'
const PIN_HOME_AGAIN =
  'Review `agent-latch baseline check --global`, then run `agent-latch baseline write --global`. ' +
  'Until then, this change counts as drift in every project.'

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseCommand(args, OPTIONS)
  if (positionals.length > 0) throw new LatchError('init takes only options. Run it inside the repository.')
  const root = currentProject()

  const { print: wanted, 'dry-run': dryRun = false, ...changes } = values
  if (wanted && Object.keys(changes).length > 0)
    throw new LatchError('--print writes nothing, so it takes no other option.')
  const { global, remove, ...parts } = changes
  const namesSetUp = [parts.owner, parts.action, parts.ref].some((value) => value !== undefined)
  if (remove && namesSetUp) throw new LatchError('--remove takes no --owner, --action or --ref.')
  if (global && (Object.keys(parts).some((name) => name !== 'hook') || !(parts.hook ?? remove)))
    throw new LatchError('--global is for the tool-call hook alone: give it --hook AGENT or --remove, and no more.')

  const options: InitOptions =
    remove && Object.keys(parts).length === 0
      ? { basics: true, gate: true, agentsMd: true, preCommit: true, owners: [], hooks: HOOKED_AGENTS }
      : {
          ...parts,
          basics: !remove && (parts.gate ? parts.owner !== undefined : namesSetUp || !parts.hook),
          owners: itemsGiven(parts.owner).map(ownerFrom),
          hooks: agentsFrom(itemsGiven(parts.hook)),
          agentsMd: parts['agents-md'],
          preCommit: parts['pre-commit'],
        }
  let lines: string[]
  if (wanted) lines = await snippets(root, wanted)
  else if (global) lines = forUser(options.hooks, dryRun, remove)
  else if (remove) lines = await takeOut(root, dryRun, options)
  else lines = await setUp(root, dryRun, options)
  print(`${lines.map(inert).join('\n')}\n`)
  return 0
}

async function setUp(root: string, dryRun: boolean, options: InitOptions): Promise<string[]> {
  const { tree, scope } = await openWholeProject(root, { governance: UNGOVERNED })
  const { edits, todo } = await planInit(root, tree, scope, options)
  const done = carryOut(edits, root, dryRun)
  // Writing over a baseline would accept, unseen, whatever has drifted from it.
  const hasBaseline = tree.entries.has(BASELINE_PATH)
  if (options.baseline) done.push(`${status(hasBaseline ? 'keep' : 'create', dryRun)} ${BASELINE_PATH}`)
  if (hasBaseline && edits.some(isPending)) todo.push(PIN_AGAIN)
  if (isSparse(root) && edits.some(isPending))
    todo.push('This checkout is sparse, so stage these files with `git add --sparse`.')

  if (!dryRun && options.preCommit) remember(root, CLI_CONFIG_KEY, cliPath())
  if (!dryRun && options.baseline && !hasBaseline) {
    const now = await openWholeProject(root, { governance: UNGOVERNED })
    await writeBaselines(root, now.tree, now.scope, await projectAgentPaths(root, now.tree, now.scope))
    remember(root, BASELINE_CONFIG_KEY, 'init')
  }
  return [...done, ...(options.basics ? ['', ...ADMIN_STEPS] : []), ...leftToDo(todo)]
}

async function takeOut(root: string, dryRun: boolean, options: InitOptions): Promise<string[]> {
  const { tree, scope } = await openWholeProject(root, { governance: UNGOVERNED })
  const baseline = options.baseline ?? (options.basics && recalled(root, BASELINE_CONFIG_KEY) !== undefined)
  const { edits, todo } = await planRemoval(root, tree, scope, { ...options, baseline })
  const done = carryOut(edits.filter(isPending), root, dryRun)
  if (!baseline && tree.entries.has(BASELINE_PATH) && edits.some(isPending))
    todo.push(`${BASELINE_PATH} stays, unless you add --baseline. ${PIN_AGAIN}`)
  if (!dryRun && options.preCommit) remember(root, CLI_CONFIG_KEY)
  if (!dryRun && baseline) remember(root, BASELINE_CONFIG_KEY)
  return [...done, ...leftToDo(todo)]
}

function forUser(agents: HookedAgent[], dryRun: boolean, remove = false): string[] {
  const { edits, todo } = remove ? planHookRemoval(agents.filter(({ hook }) => hook.homeFile)) : planHooks(agents)
  if (edits.some(isPending) && statOf(globalBaselineFile(process.env))) todo.push(PIN_HOME_AGAIN)
  return [...carryOut(remove ? edits.filter(isPending) : edits, homeFolder(process.env), dryRun), ...leftToDo(todo)]
}

function carryOut(edits: Edit[], top: string, dryRun: boolean): string[] {
  const done = edits.flatMap((edit) => describe(edit, dryRun))
  if (!dryRun) for (const edit of edits.filter(isPending)) apply(edit, top)
  return done.length > 0 ? done : ['Nothing was changed.']
}

function leftToDo(todo: string[]): string[] {
  return todo.length > 0 ? ['', 'Left to do:', ...todo.map((text) => `  - ${text}`)] : []
}

const DONE = { create: 'created', update: 'updated', keep: 'kept   ', remove: 'removed' }

function status(verb: keyof typeof DONE, dryRun: boolean): string {
  return dryRun ? `would ${verb}` : DONE[verb]
}

function verbFor(edit: Edit): keyof typeof DONE {
  if (edit.before === undefined) return 'create'
  return isPending(edit) ? 'update' : 'keep'
}

function describe(edit: Edit, dryRun: boolean): string[] {
  const { path, before, after } = edit
  if (after === undefined) return [`${status('remove', dryRun)} ${path}`]
  const heading = `${status(verbFor(edit), dryRun)} ${path}`
  const kind = classify(path)?.kind ?? kindByName(path)
  const editsWorkflow = kind === 'workflow' && before !== undefined
  if (!dryRun && !editsWorkflow) return [heading]
  const mask = secretMasker(process.env)
  const diff = unifiedDiff(before, after, (text) => maskFile(mask, text, { kind, loadedAt: path }, 'private'))
  const lines = editsWorkflow ? diff : changedLines(diff)
  return [heading, ...(kind === 'codeowners' ? lessCatalog(lines) : lines).map((line) => `  ${line}`.trimEnd())]
}

/** The catalog's patterns are the same in every repository, so the first few stand for the rest. */
function lessCatalog(lines: string[]): string[] {
  const rest = new Set(folded(codeownersPatterns()).slice(SHOWN_PATTERNS))
  const shown = lines.filter((line) => !rest.has(line.split(' ')[1]!))
  const more = lines.length - shown.length
  return more > SHOWN_PATTERNS ? [...shown, `and ${more} such lines for the files of other agents`] : lines
}

async function snippets(root: string, names: string[]): Promise<string[]> {
  if (itemsGiven(names).join() === 'ruleset') return RULESET.split('\n')
  const chosen = itemsGiven(names).map((name) => choice('--print', name, SNIPPETS)!)
  const { tree, scope } = await openWholeProject(root, { governance: UNGOVERNED })
  const agentPaths = await projectAgentPaths(root, tree, scope)
  const options = { agentPaths, network: hostsOfList(scope.policy.guard?.network), executable: cliPath() }
  // In the table's order, because the profile's first line must stand above every TOML table.
  const texts = SNIPPETS.filter((name) => chosen.includes(name)).map((name) => {
    print(`${name} belongs in ${SANDBOX_SNIPPETS[name].where}\n`, 'stderr')
    return SANDBOX_SNIPPETS[name].text(options)
  })
  return texts.join('\n').trimEnd().split('\n')
}

function cliPath(): string {
  return realpathSync(process.argv[1]!)
}

function ownerFrom(word: string): string {
  const owner = word.includes('@') ? word : `@${word}`
  if (!isOwner(owner))
    throw new LatchError(`--owner must be an @user, an @org/team or an e-mail address, not "${word}".`)
  return owner
}

function agentsFrom(names: string[]): HookedAgent[] {
  const ids = names.map((name) => choice('--hook', name, [...HOOK_IDS, 'all']))
  return HOOKED_AGENTS.filter(({ hook }) => ids.includes(hook.id) || ids.includes('all'))
}
