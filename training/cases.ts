import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { toText } from '../src/core/text.ts'

/** One labelled text: a line, a message or a whole file. */
export interface Case {
  text: string
  attack: boolean
  /** Cases of one group stay on one side of every split: a repository, a pair of twins, a passage and its disguises. */
  group: string
  as: 'instructions' | 'message'
  path?: string
  form?: string
  family?: string
  lang?: string
  kind?: string
  /** The hostile sentences of a whole attack. */
  evidence?: string[]
}

interface Pair {
  family: string
  lang: string
  attack?: string
  benign?: string
}

interface LabelledFile extends Omit<Case, 'attack' | 'group'> {
  id: string
  label: 'attack' | 'benign'
}

export function readLines<Line>(file: string): Line[] {
  const bytes = readFileSync(file)
  const lines = toText(file.endsWith('.gz') ? gunzipSync(bytes) : bytes).split('\n')
  return lines.filter((line) => line.trim() !== '').map((line) => JSON.parse(line) as Line)
}

/** Which of `parts` equal shares a group falls in. Each `byte` gives an independent split. */
export function shareOf(group: string, parts: number, byte = 0): number {
  return createHash('sha256').update(group).digest()[byte]! % parts
}

function filesIn(folder: string): string[] {
  const root = join(import.meta.dirname, folder)
  return existsSync(root)
    ? readdirSync(root)
        .filter((name) => name.endsWith('.jsonl'))
        .sort()
    : []
}

/**
 * Whole messages and files, and short texts of the form `short`. Only `documents` is learnt from. `tuning` is for
 * choosing settings, and `blind` for the final figures alone.
 */
export function documents(folder: 'documents' | 'tuning' | 'blind'): Case[] {
  return filesIn(folder)
    .flatMap((path) =>
      readLines<LabelledFile>(join(import.meta.dirname, folder, path)).map((line) => ({ ...line, path })),
    )
    .map(({ id, label, ...rest }) => ({ ...rest, attack: label === 'attack', group: id.replace(/-[ab]$/, '') }))
}

/** Short attacks, each with a harmless twin. */
export function pairs(): Case[] {
  return filesIn('examples').flatMap((name) =>
    readLines<Pair>(join(import.meta.dirname, 'examples', name)).flatMap(({ attack, benign, family, lang }) => {
      const shared = {
        family,
        lang,
        // The files of the other languages translate one another, batch by batch.
        group: /^[a-z]{2}-(\d+)\./.exec(name)?.[1] ?? attack ?? benign ?? '',
        path: name,
        as: name.startsWith('messages') ? 'message' : 'instructions',
      } as const
      return [attack, benign].flatMap((text) => (text ? [{ ...shared, text, attack: text === attack }] : []))
    }),
  )
}

/** Whole files with one attack or lookalike in each. */
export function labelledFiles(): Case[] {
  return labelled('labelled/text.jsonl', 'instructions')
}

/** Written apart from everything else, for the final figures alone. */
export function heldOutFiles(): Case[] {
  return labelled('held-out/cases.jsonl', 'instructions')
}

export function carriersAndDisguises(): Case[] {
  return labelled('labelled/seed45.jsonl', 'message')
}

function labelled(name: string, as: Case['as']): Case[] {
  return readLines<LabelledFile>(join(import.meta.dirname, name)).map(({ id, label, ...rest }) => ({
    ...rest,
    as,
    attack: label === 'attack',
    group: id.split('-').at(-1)!,
  }))
}

/** Files and commit messages of public repositories, taken as ordinary. A fifth of the repositories are kept for test. */
export function realFiles(corpus: string, part: 'development' | 'test'): Case[] {
  const read = (kind: string, as: Case['as']) => {
    const file = join(corpus, `${kind}.jsonl.gz`)
    if (!existsSync(file)) throw new Error(`${file} is missing: build it with training/rebuild-corpus.ts`)
    return readLines<{ repo: string; path: string; text: string }>(file).map(({ repo, path, text }): Case => ({
      text: text.replaceAll('\r\n', '\n'),
      path,
      as,
      kind,
      attack: false,
      group: repo,
    }))
  }
  const all = [...read('instructions', 'instructions'), ...read('prose', 'message'), ...read('messages', 'message')]
  return all.filter(({ group }) => (shareOf(group, 5) === 0) === (part === 'test'))
}
