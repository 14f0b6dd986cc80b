import { realpathSync, statSync } from 'node:fs'
import { LatchError } from '../../core/errors.ts'
import { isInDependency, isWithin, overlaps, relativePath } from '../../core/paths.ts'
import { someOf } from '../../core/text.ts'
import { inert } from '../../core/visible.ts'
import { repositoryRoot } from '../../disk/locations.ts'
import { UNGOVERNED } from '../../engine/governance.ts'
import { takeInventory } from '../../engine/inventory.ts'
import { readPolicy } from '../../engine/policy.ts'
import { renderCsv, renderInventory } from '../../report/inventory.ts'
import { renderJson } from '../../report/json.ts'
import { maskInventory } from '../../report/masked.ts'
import { painter } from '../../report/pretty.ts'
import { choice, parseCommand, readPolicyFile } from '../options.ts'
import { hasColour, print } from '../terminal.ts'
import { listWithProgress } from '../workspace.ts'

export const help = `Usage: agent-latch inventory [OPTIONS] [FOLDER]

Lists the MCP servers, hooks, skills, plugins, instruction files and agent workflows in a folder, by default the
current one. It judges nothing, and leaves installed packages out.

  --format FORMAT   pretty (the default), json or csv
  --config FILE     the policy file, for its paths; the default is .github/agent-latch.yml

Exit status: 0 listed, 2 could not list.`

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseCommand(args, { format: { type: 'string' }, config: { type: 'string' } })
  const format = choice('--format', values.format, ['pretty', 'json', 'csv'])
  const [typed = '.', ...extra] = positionals
  if (extra.length > 0) throw new LatchError('inventory takes one folder.')
  if (!statSync(typed, { throwIfNoEntry: false })?.isDirectory()) throw new LatchError(`${typed} is not a folder.`)

  const folder = realpathSync.native(typed)
  const root = repositoryRoot(folder) ?? folder
  const within = relativePath(root, folder)
  const tree = listWithProgress(
    root,
    (path) => !isInDependency(`${path}/`) || (isInDependency(`${within}/`) && overlaps(within, path)),
  )
  const policy = await (values.config === undefined
    ? readPolicy(tree, { governance: UNGOVERNED })
    : readPolicyFile(values.config, UNGOVERNED))
  const taken = await takeInventory(tree, policy, (path) => isWithin(within, path))
  const inventory = maskInventory(taken.inventory, process.env)
  const unread = [...[...tree.unlisted.keys()].filter((path) => overlaps(within, path)), ...taken.unread]

  if (format === 'json') print(renderJson({ inventory, unread }))
  else print(format === 'csv' ? renderCsv(inventory) : renderInventory(inventory, painter(hasColour('stdout'))))
  if (unread.length > 0) print(`Not read in full, so rows may be missing: ${inert(someOf(unread, 10))}.\n`, 'stderr')
  return 0
}
