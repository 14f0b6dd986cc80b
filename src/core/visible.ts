import { textBefore } from './text.ts'

const UNSEEN = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Cs}\p{Default_Ignorable_Code_Point}]/gu
const EMOJI = /\p{Extended_Pictographic}/u

/** Writes every control and invisible character as `<U+200B>`, so that the result is one inert, honest line. */
export function visible(text: string): string {
  return text.replace(UNSEEN, (character: string, at: number) => {
    if (character === '\t') return '  '
    if (character === '\uFE0F' && EMOJI.test(textBefore(text, at, 2))) return ''
    return `<U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}>`
  })
}

/** The Actions runner obeys `::command` at the start of a line, and `##[command]` anywhere in it. */
export function defuseCommands(text: string): string {
  return text.replaceAll('##[', '## [').replace(/^([^\S\n\r\u2028\u2029]*):(?=:)/gm, '$1: ')
}

/** Other people's text as one line that neither a terminal nor the Actions runner will obey. */
export function inert(text: string): string {
  return defuseCommands(visible(text))
}
