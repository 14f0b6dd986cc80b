import { isUtf8 } from 'node:buffer'
import { toText } from '../core/text.ts'
import type { Entry, Tree, Unreadable } from '../core/tree.ts'

export interface DecodedText {
  text: string
  /** Why the bytes are not text. `text` then holds what can be made out. */
  notText?: string
}

export type Content = DecodedText | Unreadable

export function contentOf(bytes: Buffer | Unreadable): Content {
  if ('unreadable' in bytes) return bytes
  const text = toText(bytes)
  if (bytes.includes(0)) return { text, notText: 'it holds NUL bytes, as a binary or UTF-16 file does' }
  const pastAStrayByte = !isUtf8(bytes) && text.indexOf('\uFFFD') !== text.lastIndexOf('\uFFFD')
  return pastAStrayByte ? { text, notText: 'it is not valid UTF-8' } : { text }
}

/** Decodes and parses each blob once, however many trees hold it. */
export class TextCache {
  private readonly contents = new Map<string | Entry, Promise<Content>>()
  private readonly derived = new WeakMap<DecodedText, Map<string, unknown>>()

  read(tree: Tree, entry: Entry): Promise<Content> {
    const key = entry.id ?? entry
    const content = this.contents.get(key) ?? tree.read(entry).then(contentOf)
    this.contents.set(key, content)
    return content
  }

  /** A file's text, if it is there and can be read. */
  async textAt(tree: Tree, path: string): Promise<string | undefined> {
    const entry = tree.entries.get(path)
    const content = entry?.kind === 'file' ? await this.read(tree, entry) : undefined
    return content && 'text' in content ? content.text : undefined
  }

  /** The text of each path. It is empty for a path that is no readable file. */
  async textsAt(tree: Tree, paths: string[]): Promise<Map<string, string>> {
    const texts = await Promise.all(paths.map((path) => this.textAt(tree, path)))
    return new Map(paths.map((path, at) => [path, texts[at] ?? '']))
  }

  /** Computes a fact about a text once. `key` must name the fact and all else that it depends on. */
  once<Fact>(text: DecodedText, key: string, compute: () => Fact): Fact {
    const facts = this.derived.get(text) ?? new Map<string, unknown>()
    this.derived.set(text, facts)
    if (!facts.has(key)) facts.set(key, compute())
    return facts.get(key) as Fact
  }
}
