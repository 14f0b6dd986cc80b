import { forEachChild, parse, type SyntaxNode } from 'unbash'
import { checkDepth } from './system.ts'
import { unwrap } from './wrappers.ts'

/**
 * The argv of every command in a shell script, in source order, with quotes undone and expansions left as written.
 * A wrapper is listed and then what it runs: `sudo npm ci` gives `sudo npm ci` and `npm ci`. A script with syntax
 * errors gives the commands that can be made out; one nested too deeply to read throws.
 */
export function simpleCommands(script: string): string[][] {
  const found: string[][] = []

  function add(argv: string[], depth: number): void {
    checkDepth(depth)
    found.push(argv)
    const wrapped = unwrap(argv)
    if (wrapped?.command.length) add(wrapped.command, depth + 10)
    for (const inner of wrapped?.scripts ?? []) visit(parse(inner), depth + 10)
  }

  function visit(node: SyntaxNode, depth: number): void {
    checkDepth(depth)
    if (node.type === 'Command' && node.name) {
      add([node.name.value, ...node.args.map((word) => (word.type === 'Word' ? word.value : word.text))], depth)
    }
    forEachChild(node, (child) => visit(child, depth + 1))
  }

  visit(parse(script), 0)
  return found
}
