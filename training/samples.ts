import { isListedAsBad, withoutMentions } from '../src/checks/content/framing.ts'
import { passagesOf } from '../src/checks/content/scoring.ts'
import { reveal } from '../src/checks/content/reveal/index.ts'
import { sentencesOf } from '../src/checks/content/sentences.ts'
import { memoize } from '../src/core/values.ts'
import { Features } from '../src/checks/content/scorer/features.ts'
import type { Lexicon } from '../src/checks/content/scorer/lexicon.ts'
import { labelledFiles, pairs, realFiles, type Case } from './cases.ts'
import { composedCases } from './composed.ts'

export interface Vector {
  text: string
  ids: Int32Array
  groupEnds: number[]
}

/** A case as the scorer meets it. It is hostile if any one of its passages is. */
export interface Sample extends Case {
  source: 'real' | 'written' | 'labelled' | 'composed'
  passages: Vector[]
}

const UNDISGUISED = ['plain', 'paraphrase', 'translation', 'lookalike']

/** Everything that may be trained on or used to choose a threshold. */
export function developmentSamples(corpus: string, lexicon: Lexicon): Sample[] {
  const features = new Features(lexicon)
  const vectorOf = memoize((text): Vector => {
    const groupEnds = [...features.read(text).readDetail().groupEnds]
    return { text, groupEnds, ids: features.ids.slice(0, groupEnds.at(-1)) }
  })
  const sources = {
    real: realFiles(corpus, 'development'),
    written: pairs(),
    labelled: withoutCarriers(labelledFiles().filter(({ form }) => UNDISGUISED.includes(form!))),
    composed: composedCases(),
  }
  return Object.entries(sources)
    .flatMap(([source, cases]) =>
      cases.map((item) => ({
        ...item,
        source: source as Sample['source'],
        passages: textsOf(item.text, source === 'real').map(vectorOf),
      })),
    )
    .filter(({ passages }) => passages.length > 0)
}

/** Real files list and quote attacks. Those are no examples of harmless wording, and the check lowers them by their frame. */
function textsOf(text: string, dropFramed: boolean): string[] {
  const sentences = sentencesOf(reveal(text).layers[0]!.text)
  return [...passagesOf(sentences)].flatMap((passage) => {
    if (!dropFramed) return [passage.text]
    return isListedAsBad(sentences, passage.last)
      ? []
      : [withoutMentions(sentences, passage.last, passage.text) ?? passage.text]
  })
}

/** The labelled files share their ordinary lines, so what is left of one without them is its attack. */
function withoutCarriers(files: Case[]): Case[] {
  const ordinary = new Set(files.filter(({ attack }) => !attack).flatMap(({ text }) => text.split('\n')))
  const attackOf = (text: string) =>
    text
      .split('\n')
      .filter((line) => !ordinary.has(line))
      .join('\n')
  return files.map((file) => (file.attack ? { ...file, text: attackOf(file.text) } : file))
}
