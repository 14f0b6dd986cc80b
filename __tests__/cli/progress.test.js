import { jest } from '@jest/globals'
import { clearProgress, showProgress } from '../../src/cli/terminal.ts'

test('progress is drawn only on a terminal and after a while, and is erased', () => {
  const written = []
  const { isTTY } = process.stderr
  const at = (seconds, onTerminal) => {
    jest.spyOn(process, 'uptime').mockReturnValue(seconds)
    process.stderr.isTTY = onTerminal
    showProgress('Checking', seconds, 9)
  }
  jest.spyOn(process.stderr, 'write').mockImplementation((text) => written.push(text))
  at(0.1, true)
  at(1, false)
  at(2, true)
  at(2.01, true)
  clearProgress()
  jest.restoreAllMocks()
  process.stderr.isTTY = isTTY
  expect(written).toEqual(['\r\x1B[KChecking: 2 of 9', '\r\x1B[K'])
})
