import fc from 'fast-check'
import { edited, entriesWith } from '../../src/core/entries.ts'
import { pathsThatDiffer } from '../../src/engine/sides.ts'

const PATHS = ['a', 'b', 'c', 'd/e', 'd/f']
const edit = fc
  .tuple(fc.constantFrom(...PATHS), fc.constantFrom('1', '2', undefined))
  .map(([path, id]) => [path, id && { path, id, kind: 'file' }])
const history = fc.array(fc.array(edit), { minLength: 1 })

const copyWith = (entries, edits) => new Map([...new Map([...entries, ...edits])].filter(([, entry]) => entry))
const sorted = (entries) => [...entries].sort((a, b) => a.path.localeCompare(b.path))

test('entries that are kept as edits answer as a copy would', () => {
  const isFirst = ({ id }) => id === '1'
  const firstVersions = entriesWith(isFirst)
  const holds = ([start, ...commits]) => {
    let [view, copy] = Array(2).fill({ entries: copyWith([], start) })
    for (const edits of commits) {
      const [lastView, lastCopy] = [view, copy]
      view = { entries: edited(view.entries, new Map(edits)) }
      copy = { entries: copyWith(copy.entries, edits) }
      expect(new Map(view.entries)).toEqual(copy.entries)
      expect(view.entries.size).toBe(copy.entries.size)
      expect(PATHS.map((path) => view.entries.get(path))).toEqual(PATHS.map((path) => copy.entries.get(path)))
      expect(sorted(firstVersions(view))).toEqual(sorted(copy.entries.values()).filter(isFirst))
      expect(pathsThatDiffer(lastView, view)).toEqual(pathsThatDiffer(lastCopy, copy))
    }
  }
  fc.assert(fc.property(history, holds))
})
