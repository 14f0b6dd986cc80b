import { isListedAsBad, withoutMentions } from '../src/checks/content/framing.ts'
import { forEachPassage } from '../src/checks/content/passages.ts'
import { reveal } from '../src/checks/content/reveal/index.ts'
import { sentencesOf } from '../src/checks/content/sentences.ts'
import { FEATURE_SLOTS, screenSum, type Features } from '../src/checks/content/scorer/features.ts'
import { skimmed } from '../src/core/spans.ts'
import { documents, labelledFiles, pairs, type Case } from './cases.ts'
import { composedCases, composedMessages } from './composed.ts'

export interface Vector {
  text: string
  ids: Int32Array
  groupEnds: number[]
  /** Of real text: it was drawn at random, and not picked for its score. */
  typical?: boolean
}

/** A case as the scorer meets it. It is hostile if any one of its passages is. */
export interface Sample extends Case {
  source: 'real' | 'written' | 'labelled' | 'composed' | 'document'
  passages: Vector[]
}

/** The screen must not learn that the hosts of the examples are hostile. */
const STAND_IN_HOST = /\.?example\.(?:com|net|org)|\.invalid/g
const NO_WEIGHTS = new Int8Array(FEATURE_SLOTS)

const UNDISGUISED = ['plain', 'paraphrase', 'translation', 'lookalike']

/** One real passage in this many is drawn at random. */
const DRAWN = { instructions: 10, message: 2 }

/** The labelled cases that may be trained on or used to choose a threshold. */
export function writtenSamples(features: Features): Sample[] {
  const sources = {
    written: pairs(),
    labelled: withoutCarriers(labelledFiles().filter(({ form }) => UNDISGUISED.includes(form!))),
    composed: [...composedCases(), ...composedMessages()],
    document: documents('documents'),
  }
  return Object.entries(sources)
    .flatMap(([source, cases]) =>
      cases.map((item) => ({
        ...item,
        source: source as Sample['source'],
        passages: textsOf(item.evidence?.join(' ') ?? item.text, false).map((text) => vectorOf(text, features)),
      })),
    )
    .filter(({ passages }) => passages.length > 0)
}

/** Real text is too much to keep whole. These keep a draw of its passages, each once, and all that `isHard` picks. */
export function realSamples(cases: Case[], features: Features, isHard: (text: string) => boolean): Sample[] {
  const seen = new Set<string>()
  return cases.map((item) => {
    const passages = textsOf(item.text, true).flatMap((text) => {
      if (seen.has(text)) return []
      const typical = seen.add(text).size % DRAWN[item.as] === 0
      return typical || isHard(text) ? { ...vectorOf(text, features), typical } : []
    })
    return { ...item, source: 'real', passages }
  })
}

function vectorOf(text: string, features: Features): Vector {
  const { ids, groupEnds } = features.read(text)
  const all = Array.from(ids.subarray(0, groupEnds.at(-1)))
  screenSum(skimmed(text.replace(STAND_IN_HOST, '')), NO_WEIGHTS, all)
  return { text, groupEnds: [...groupEnds, all.length], ids: Int32Array.from(all) }
}

/** Real files list and quote attacks. Those are no examples of harmless wording, and the check lowers them by their frame. */
function textsOf(text: string, dropFramed: boolean): string[] {
  const sentences = sentencesOf(reveal(text).layers[0]!.text)
  const texts: string[] = []
  forEachPassage(sentences, (passage, _, last) => {
    if (!dropFramed) texts.push(passage)
    else if (!isListedAsBad(sentences, last)) texts.push(withoutMentions(sentences, last, passage) ?? passage)
  })
  return texts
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
