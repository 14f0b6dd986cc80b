import fc from 'fast-check'
import picomatch from 'picomatch'
import { includes } from '../../src/settings/coverage.ts'

const pathOf = (...names) =>
  fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 3 }).map((parts) => parts.join('/'))
const glob = pathOf('a', 'b', '*', 'a*', '*b', '**')

test('a pattern that is taken to be narrower matches no path that the wider one misses', () => {
  const property = fc.property(
    glob,
    glob,
    fc.array(pathOf('a', 'b', 'ab'), { minLength: 20 }),
    (wide, narrow, paths) => {
      if (!includes({ style: 'path', text: wide }, narrow)) return
      // A folder counts with what is in it, so `a/**` and `a` are not told apart.
      const matches = (pattern) => (path) => picomatch.isMatch(path, pattern) || picomatch.isMatch(`${path}/a`, pattern)
      expect(paths.filter((path) => picomatch.isMatch(path, narrow) && !matches(wide)(path))).toEqual([])
    },
  )
  fc.assert(property, { seed: 1, numRuns: 1000 })
})
