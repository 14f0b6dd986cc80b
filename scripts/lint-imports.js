// An ESLint rule that holds each folder of src/ to the imports listed for it, and refuses cycles between files.
import { readFileSync } from 'node:fs'
import { dirname, relative, resolve, sep } from 'node:path'

const SOURCE = resolve(import.meta.dirname, '../src')
const IMPORT = /(?:\bfrom |^import |\bimport\()'(\.[^']+\.ts)'/gm

const folderOf = (file) => relative(SOURCE, file).split(sep)[0]
const importsOf = (file) =>
  Array.from(readFileSync(file, 'utf8').matchAll(IMPORT), ([, path]) => resolve(dirname(file), path))

/** The files on a way from `file` to `goal`, if there is one. A cycle stays in one folder, as the folders are ordered. */
function routeTo(goal, file, seen = new Set()) {
  if (file === goal) return [goal]
  if (seen.has(file) || folderOf(file) !== folderOf(goal)) return undefined
  seen.add(file)
  for (const next of importsOf(file)) {
    const route = routeTo(goal, next, seen)
    if (route) return [file, ...route]
  }
  return undefined
}

/** `allowed` gives each folder the folders, packages and Node modules that it may import. A folder must come after those. */
export function importsRule(allowed) {
  const folders = Object.keys(allowed)
  for (const [at, folder] of folders.entries()) {
    const later = allowed[folder].find((name) => folders.indexOf(name) >= at)
    if (later) throw new Error(`${folder} may not import ${later}, which comes after it.`)
  }
  return {
    create(context) {
      const { filename } = context
      const own = folderOf(filename)
      function check({ source: node }) {
        if (typeof node?.value !== 'string') return
        const file = node.value.startsWith('.') && resolve(dirname(filename), node.value)
        const name = file ? folderOf(file) : /^(?:@[^/]+\/)?[^/]+/.exec(node.value)[0]
        const cycle = name === own && file.endsWith('.ts') && routeTo(filename, file)
        if (cycle) {
          const names = cycle.map((each) => relative(SOURCE, each))
          context.report({ node, message: `This import closes a cycle: ${names.join(' -> ')}.` })
        } else if (name !== own && !allowed[own]?.includes(name)) {
          context.report({ node, message: `${own} may not import ${name}. The list is in eslint.config.js.` })
        }
      }
      return {
        ImportDeclaration: check,
        ImportExpression: check,
        ExportNamedDeclaration: check,
        ExportAllDeclaration: check,
      }
    },
  }
}
