import Sequencer from '@jest/test-sequencer'

const isSlow = ({ path }) => /__tests__.(?:action.|content.redos)/.test(path)

/** With no times from an earlier run, as in CI, Jest goes by file size and may leave a slow file to run alone at the end. */
export default class SlowFirst extends Sequencer {
  async sort(tests) {
    return (await super.sort(tests)).sort((a, b) => isSlow(b) - isSlow(a))
  }
}
