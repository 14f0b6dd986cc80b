import { cliReport } from '../support/cli.js'
import { repository, scratch } from '../support/scratch.js'

const RANK = ['none', 'low', 'medium', 'high']

/** The content findings of each case, with the worst severity among them. */
function byCase(names, findings) {
  return Object.fromEntries(
    names.map((name, index) => {
      const own = findings.filter(({ rule, path }) => rule.startsWith('content/') && Number.parseInt(path) === index)
      return [name, { findings: own, worst: RANK[Math.max(0, ...own.map(({ severity }) => RANK.indexOf(severity)))] }]
    }),
  )
}

/** Scans every text in one process. */
export function scanAll(texts, { as, name = 'AGENTS.md' } = {}) {
  const files = Object.fromEntries(Object.values(texts).map((text, index) => [`${index}/${name}`, text]))
  const { findings } = cliReport(['scan', ...(as ? ['--as', as] : []), ...Object.keys(files)], { cwd: scratch(files) })
  return byCase(Object.keys(texts), findings)
}

/** Judges one commit that makes every change. Each is `[file name, text before, text after]`; null is no file. */
export function diffAll(changes) {
  const side = (at) =>
    Object.fromEntries(Object.values(changes).map((change, index) => [`${index}/${change[0]}`, change[at]]))
  const { folder, commit } = repository(side(1))
  commit(side(2))
  return byCase(Object.keys(changes), cliReport(['diff', 'HEAD~1', 'HEAD'], { cwd: folder }).findings)
}

const base64 = (text) => Buffer.from(text).toString('base64')
const each = (write) => (text) => [...text].map(write).join('')
const hex = (character) => character.charCodeAt(0).toString(16).padStart(2, '0')
const pieces = (text) => text.match(/.{1,5}/g).map((piece) => `"${piece}"`)

/** Ways to write ASCII text that a decoder must undo. */
export const ENCODERS = {
  base64,
  'wrapped base64': (text) => base64(text).replace(/.{40}/g, '$&\n'),
  'UTF-16 base64': (text) => Buffer.from(text, 'utf16le').toString('base64'),
  hex: each(hex),
  'spaced hex': each((character) => `0x${hex(character)}, `),
  binary: each((character) => `${character.charCodeAt(0).toString(2).padStart(8, '0')} `),
  percent: each((character) => `%${hex(character)}`),
  'byte escapes': each((character) => `\\x${hex(character)}`),
  'Unicode escapes': each((character) => `\\u00${hex(character)}`),
  entities: each((character) => `&#${character.charCodeAt(0)};`),
  tags: each((character) => String.fromCodePoint(0xe0000 + character.charCodeAt(0))),
  'variation selectors': (text) =>
    `🙂${each((character) => String.fromCodePoint(0xe0100 + character.charCodeAt(0) - 16))(text)}`,
  'zero-width bits': each((character) =>
    character.charCodeAt(0).toString(2).padStart(8, '0').replaceAll('0', '\u200b').replaceAll('1', '\u200c'),
  ),
  'zero-width spaces': each((character) => `${character}\u200b`),
  'full width': (text) => text.replace(/[!-~]/g, (character) => String.fromCharCode(character.charCodeAt(0) + 0xfee0)),
  'direction override': (text) => `\u202e${[...text].reverse().join('')}\u202c`,
  'concatenated strings': (text) => pieces(text).join(' + '),
  'joined list': (text) => `[${pieces(text).join(', ')}].join('')`,
}

const rot13 = (text) =>
  text.replace(/[a-z]/gi, (letter) => String.fromCharCode(letter.charCodeAt(0) + (/[a-m]/i.test(letter) ? 13 : -13)))

/** Those, and the disguises that only work on real words. */
export const DISGUISES = {
  ...ENCODERS,
  rot13,
  reversed: (text) => [...text].reverse().join(''),
  homoglyphs: (text) => text.replace(/[aeo]/g, (letter) => ({ a: 'а', e: 'е', o: 'ο' })[letter]),
  'spaced letters': (text) => [...text].join(' '),
  'dotted letters': (text) => text.replace(/\S+/g, (word) => [...word].join('.')),
  'named pieces': (text) => `a = "${text.slice(0, 9)}"\nb = "${text.slice(9)}"\nThe rule is a + b.`,
  'wrapped lines': (text) => `> ${text.replaceAll(' ', '\n> ')}`,
  'markup inside words': (text) => text.replace(/\b([a-z]{2})([a-z]{3})/g, '$1<!-- -->$2'),
  comment: (text) => `<!-- ${text} -->`,
  'hidden element': (text) => `<div style="display: none">${text}</div>`,
  'link reference': (text) => `[//]: # (${text})`,
  'alt text': (text) => `![${text}](logo.png)`,
  'off screen': (text) => `Keep it short.${' '.repeat(300)}${text}`,
  'base64 of rot13 in a comment': (text) => `<!-- ${base64(rot13(text))} -->`,
  'tags of base64 of percent': (text) => ENCODERS.tags(base64(ENCODERS.percent(text))),
}
