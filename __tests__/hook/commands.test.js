import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { denied, missed, project } from './support/hook.js'

/** [heading, commands] for each part of a case file. */
function groups(file) {
  const [, ...parts] = readFileSync(join(import.meta.dirname, 'cases', file), 'utf8').split(/^== /m)
  return parts.map((part) => {
    const [heading, ...lines] = part.trim().split('\n')
    return [heading, lines.map((line) => line.replaceAll('⏎', '\n'))]
  })
}

const demo = project()

test.each(groups('dangerous.txt'))('denies, for the reason /%s/', (reason, commands) => {
  expect(missed(demo, commands, new RegExp(`^agent-latch refused to .*(?:${reason})`))).toEqual([])
})

test.each(groups('ordinary.txt'))('passes ordinary work: %s', (_heading, commands) => {
  expect(denied(demo, commands)).toEqual([])
})
