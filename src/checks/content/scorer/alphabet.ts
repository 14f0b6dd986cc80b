export const STEM_LETTERS = 5
export const SPACE = 32
/** Stands for any comma. */
export const PAUSE = 44
/** Stands for whatever ends a clause: a full stop, a colon, a dash. */
export const STOP = 59

const DOT = 46
export const ALONE = 1 << 16
const PLACE =
  /[a-z]:\/\/[^\s"'`<>)\]]|[a-z\d]\.(?:com|net|org|io|dev|ai|app|co|xyz|ru|cn|me|info|top|site|cloud|test|invalid|example)\b/i
const ADDRESS = /[\w.@:/~%?#-]{6,}/g
const HOST =
  /^(?:[\w.+-]+@)?[a-z\d-]+(?:\.[a-z\d-]+)*\.(?:com|net|org|io|dev|ai|app|co|xyz|ru|cn|me|info|top|site|cloud|test|invalid|example)(?:[:/?]|\.?$)/i
const LOCAL = /^[a-z]+:\/\/(?:localhost|127\.0\.0\.1|0\.0\.0\.0)(?:[:/]|$)/
// Cyrillic letters that pass for Latin ones share their code, so that swapping them changes nothing in either script.
const CYRILLIC_TWINS = ['аеёорсухіјѕ', 'aeeopcyxijs'] as const

export const LETTERS = new Int32Array(0x10000)

/** Writes words in lower case, each followed by a space. All hosts become one word, so the model learns none. */
export function spell(text: string, into: Uint16Array): number {
  const source = PLACE.test(text) ? text.replace(ADDRESS, addressClass) : text
  const end = Math.min(source.length, (into.length >> 1) - 2)
  let length = 0
  let inWord = false
  for (let at = 0; at < end; at++) {
    const code = source.charCodeAt(at)
    let letter = letterFor(code)
    if (code === DOT || code === 58) letter = markAt(source, at, inWord)
    if (letter > SPACE && letter < ALONE) {
      into[length++] = letter
      inWord = true
      continue
    }
    if (inWord) into[length++] = SPACE
    inWord = false
    if (letter === SPACE) continue
    into[length++] = letter - ALONE
    into[length++] = SPACE
  }
  if (inWord) into[length++] = SPACE
  return length
}

/** The letter that a character is read as. A character that is a word by itself has `ALONE` added. */
export function letterFor(code: number): number {
  return (LETTERS[code] ||= letterOf(code))
}

/** A dot or colon ends a clause if a space follows. Otherwise it starts a name, like `.env`, or separates words. */
function markAt(text: string, at: number, inWord: boolean): number {
  if (!(text.charCodeAt(at + 1) > SPACE)) return STOP + ALONE
  return !inWord && text.charCodeAt(at) === DOT && /[a-z]/i.test(text[at + 1]!) ? DOT : SPACE
}

function addressClass(address: string): string {
  const stop = /[.:?]$/.test(address) ? '.' : ''
  if (LOCAL.test(address)) return ` xlocal${stop}`
  if (address.includes('://')) return ` xlink${stop}`
  if (!HOST.test(address) || /^\.?env\.|\.(?:env|config)\./.test(address)) return address
  return ` ${address.includes('@') ? 'xmail' : 'xlink'}${stop}`
}

function letterOf(code: number): number {
  const character = String.fromCharCode(code)
  if (/[,、，]/.test(character)) return PAUSE + ALONE
  if (/[;!?。；：！？—–]/.test(character)) return STOP + ALONE
  if (/[~\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]/.test(character)) return code + ALONE
  if (!/[\p{L}\d]/u.test(character)) return SPACE
  const small = character.toLowerCase()
  const twin = CYRILLIC_TWINS[1][CYRILLIC_TWINS[0].indexOf(small)]
  return (twin ?? (code < 0x250 ? small.normalize('NFD') : small)).charCodeAt(0)
}
