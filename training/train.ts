// Trains the scorer and writes src/checks/content/scorer/weights.bin. Usage: npm run train -- CORPUS_FOLDER
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { encodeModel, WEIGHTS_FILE } from '../src/checks/content/scorer/model.ts'
import { chooseThresholds, crossValidate, type Scored } from './calibrate.ts'
import { fit, fitFamilies } from './fit.ts'
import { compileLexicon } from './lexicon.ts'
import { lookalikeTable } from './lookalikes.ts'
import { developmentSamples } from './samples.ts'

const LOOKALIKES_FILE = join(import.meta.dirname, '../src/checks/content/reveal/lookalikes.json')

const [corpus] = process.argv.slice(2)
if (!corpus) {
  console.error('usage: npm run train -- CORPUS_FOLDER   (training/rebuild-corpus.ts builds that folder)')
  process.exit(2)
}

const lexicon = compileLexicon()
const samples = developmentSamples(corpus, lexicon)
const scored = crossValidate(samples)
const thresholds = chooseThresholds(scored)
printShares(scored, thresholds.block)

const { weights, bias, screen } = fit(samples)
const [steps, step] = quantise(weights)
const [familyWeights] = quantise(fitFamilies(samples))
writeFileSync(WEIGHTS_FILE, encodeModel({ ...lexicon, thresholds, screen, bias, step, weights: steps, familyWeights }))
writeFileSync(LOOKALIKES_FILE, `${JSON.stringify(lookalikeTable(), null, 2)}\n`)
console.log('Thresholds:', thresholds)

function quantise(values: Float32Array): [Int8Array, number] {
  const size = values.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0) / 127
  return [Int8Array.from(values, (value) => Math.round(value / size)), size]
}

function printShares(all: Scored[], threshold: number): void {
  const nameOf = ({ source, attack, as }: Scored) => `${source} ${as}, ${attack ? 'hostile' : 'harmless'}`
  console.log('Blocked by the scorer alone, in cross-validation:')
  for (const name of [...new Set(all.map(nameOf))].sort()) {
    const group = all.filter((sample) => nameOf(sample) === name)
    console.log(`  ${name.padEnd(34)}${group.filter(({ score }) => score >= threshold).length} of ${group.length}`)
  }
}
