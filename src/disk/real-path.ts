import { lstatSync, readlinkSync } from 'node:fs'
import { isAbsolute, parse, sep } from 'node:path'
import { LatchError } from '../core/errors.ts'

const MAX_LINKS = 40

export function withSlashes(path: string): string {
  return sep === '/' ? path : path.replaceAll(sep, '/')
}

/**
 * Follows an absolute path name by name as the kernel does, so that `link/..` is the parent of the link's target and
 * the path need not exist. `planned` holds the links that the command makes before it uses them.
 */
export function realPath(path: string, planned?: ReadonlyMap<string, string>): string {
  const root = withSlashes(parse(path).root)
  const pending = withSlashes(path).slice(root.length).split('/').reverse()
  const names: string[] = []
  let links = 0
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    if (name === '..') names.pop()
    if (name === '' || name === '.' || name === '..') continue
    const here = root + [...names, name].join('/')
    const target = planned?.get(here) ?? linkTarget(here)
    if (target === undefined) names.push(name)
    else if (++links > MAX_LINKS) throw new LatchError(`${path} leads into a loop of symlinks.`)
    else {
      if (isAbsolute(target)) names.length = 0
      pending.push(...withSlashes(target).slice(parse(target).root.length).split('/').reverse())
    }
  }
  return root + names.join('/')
}

function linkTarget(path: string): string | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined
  } catch {
    // What cannot be looked at cannot be followed by the command either.
    return undefined
  }
}
