// Trains the scorer and writes src/checks/content/scorer/weights.bin. Usage: npm run train -- CORPUS_FOLDER [--ablate]
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { Features } from '../src/checks/content/scorer/features.ts'
import {
  encodeModel,
  WEIGHTS_FILE,
  type Kind,
  type Model,
  type Regressions,
} from '../src/checks/content/scorer/model.ts'
import { Scorer } from '../src/checks/content/scorer/scorer.ts'
import { skimmed } from '../src/core/spans.ts'
import { printAblation } from './ablation.ts'
import { chooseThresholds, crossValidate } from './calibrate.ts'
import { realFiles } from './cases.ts'
import { examine, foldOf, FOLDS } from './examine.ts'
import { fit, fitFamilies, mean, meanOf, quantise } from './fit.ts'
import { compileLexicon } from './lexicon.ts'
import { lookalikeTable } from './lookalikes.ts'
import { realSamples, writtenSamples } from './samples.ts'

const LOOKALIKES_FILE = join(import.meta.dirname, '../src/checks/content/reveal/lookalikes.json')
/** Real passages are learnt from if a first, rough model puts them within this of its floor. */
const HARD_MARGIN = 0.5
/** The judge learns best from many stretches. In use, a higher screen and floor halve the work, and miss next to nothing. */
const RAISED_IN_USE = { file: 1, message: 0 }

const { values, positionals } = parseArgs({ allowPositionals: true, options: { ablate: { type: 'boolean' } } })
const [corpus] = positionals
if (!corpus) {
  console.error('usage: npm run train -- CORPUS_FOLDER [--ablate]   (training/rebuild-corpus.ts builds that folder)')
  process.exit(2)
}

const lexicon = compileLexicon()
const features = new Features(lexicon)
const written = writtenSamples(features)
const cases = realFiles(corpus, 'development')
const [familyWeights] = quantise(fitFamilies(written))
const model = { ...lexicon, file: train('file'), message: train('message'), familyWeights }
writeFileSync(WEIGHTS_FILE, encodeModel(model))
writeFileSync(LOOKALIKES_FILE, `${JSON.stringify(lookalikeTable(), null, 2)}\n`)

/** Both kinds learn from all written cases, and each from its own real text. */
function train(kind: Kind): Model[Kind] {
  // READMEs and licences help to train both, but are no measure of either.
  const real = cases.filter((item) => item.kind === 'prose' || (item.as === 'message') === (kind === 'message'))
  const quarter = real.filter((_, at) => at % 4 === 0)
  const rough = new Scorer(fit([...written, ...realSamples(quarter, features, () => false)], kind), features)
  const isHard = (text: string) =>
    rough.isSuspect(skimmed(text)) && rough.score(text) >= rough.model.floor - HARD_MARGIN
  const samples = [...written, ...realSamples(real, features, isHard)]

  const without = (fold: number) => samples.filter((item) => foldOf(item) !== fold)
  const models = Array.from({ length: FOLDS }, (_, fold) => fit(without(fold), kind))
  const examined = samples
    // A README gives orders, which in a message would be suspect.
    .filter((item) => kind === 'file' || item.kind !== 'prose')
    .map((item) => examine(item, new Scorer(models.at(foldOf(item))!, features), kind))
  const { judges, judged } = crossValidate(examined, kind)
  const thresholds = chooseThresholds(judged, kind)
  console.log(kind, JSON.stringify(thresholds))
  if (values.ablate) printAblation(examined, judged, kind)

  const inUse = (value: (model: Regressions) => number) => mean(models.map(value)) + RAISED_IN_USE[kind]
  return {
    passages: { ...meanOf(models), screen: inUse(({ screen }) => screen), floor: inUse(({ floor }) => floor) },
    judge: { ...meanOf(judges), thresholds },
  }
}
