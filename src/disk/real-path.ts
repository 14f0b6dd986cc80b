import { isAbsolute, parse } from 'node:path'
import { LatchError } from '../core/errors.ts'
import { withSlashes } from '../core/paths.ts'
import { linkTarget } from './files.ts'

const MAX_LINKS = 40

/**
 * Follows an absolute path name by name as the kernel does, so that `link/..` is the parent of the link's target and
 * the path need not exist. `targetOf` can stand in for the disk.
 */
export function realPath(path: string, targetOf = linkTarget): string {
  const root = withSlashes(parse(path).root)
  const pending = withSlashes(path).slice(root.length).split('/').reverse()
  const names: string[] = []
  let links = 0
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    if (name === '..') names.pop()
    if (name === '' || name === '.' || name === '..') continue
    const here = root + [...names, name].join('/')
    const target = targetOf(here)
    if (target === undefined) names.push(name)
    else if (++links > MAX_LINKS) throw new LatchError(`${path} leads into a loop of symlinks.`)
    else {
      if (isAbsolute(target)) names.length = 0
      pending.push(...withSlashes(target).slice(parse(target).root.length).split('/').reverse())
    }
  }
  return root + names.join('/')
}
