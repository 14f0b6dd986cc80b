// In a large repository the walk is most of the work of judging a commit, and most commits leave its answer as it was.
import type { Tree } from '../core/tree.ts'
import type { Surface } from '../surface/surface.ts'
import { TextCache } from '../surface/text-cache.ts'
import { walkSurface } from '../surface/walk.ts'
import { pathsThatDiffer } from './sides.ts'

interface Walked {
  tree: Tree
  question: string
  read: Set<string>
  surface: Surface
}

/** A `walkSurface` that answers from its last walk if the tree differs only in the text of files which that did not read. */
export function rememberingWalk(): typeof walkSurface {
  let last: Promise<Walked | undefined> = Promise.resolve(undefined)
  return async (tree, options) => {
    const question = JSON.stringify([await options.extraGlobs, options.policyPath])
    const walked = last.then(async (known): Promise<Walked> => {
      if (known?.question === question && holdsFor(tree, known)) return { ...known, tree }
      const read = new Set<string>()
      const watched: Tree = {
        entries: tree.entries,
        read(entry, ...rest) {
          read.add(entry.id!)
          return tree.read(entry, ...rest)
        },
      }
      // A reader of its own, so that no read is answered unseen from a cache.
      return { tree, question, read, surface: await walkSurface(watched, { ...options, reader: new TextCache() }) }
    })
    last = walked.catch(() => undefined)
    return (await walked).surface
  }
}

function holdsFor(tree: Tree, known: Walked): boolean {
  return pathsThatDiffer(known.tree, tree).every((path) => {
    const [before, after] = [known.tree, tree].map(({ entries }) => entries.get(path))
    const isEdit = before?.kind === 'file' && after?.kind === 'file' && before.executable === after.executable
    return isEdit && !known.read.has(before.id!)
  })
}
