import { memoize } from '../core/values.ts'

/** Tables hold their lists as one string of words, which is shorter to read and costs nothing at start-up. */
export function among(list: string | undefined, word: string): boolean {
  return (
    list !== undefined && word !== '' && list.includes(word) && !word.includes(' ') && ` ${list} `.includes(` ${word} `)
  )
}

const keysIn = memoize((table: object) => memoize((name) => Object.keys(table).find((names) => among(names, name))))

/** Looks a name up in a table whose keys are lists of names. */
export function lookUp<Row>(table: Record<string, Row>, name: string): Row | undefined {
  const names = keysIn(table)(name)
  return names === undefined ? undefined : table[names]
}

/** `/usr/bin/Python3.12.exe` is `python`: macOS and Windows find a program in any letter case. */
export const programName = memoize((word) => {
  const name = word.slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1).toLowerCase()
  if (!/[\d.]/.test(name)) return name
  return name.replace(/\.(?:exe|cmd|bat)$/, '').replace(/^(python|pypy|pip|ruby|perl|php|lua)[\d.]+$/, '$1')
})

/** A command's arguments, split as getopt would: `-abc`, `-ofile`, `-o file`, `--out=file` and `--`. */
export class Options {
  readonly operands: string[] = []
  readonly flags: { name: string; value?: string }[] = []

  /** `valued` lists the flags that take a value. With `ordered`, the first operand ends the flags. */
  constructor(args: string[], valued = '', ordered = false) {
    let ended = false
    for (let at = 0; at < args.length; at++) {
      const word = args[at]!
      if (ended || word === '-' || !word.startsWith('-')) {
        this.operands.push(word)
        ended ||= ordered
      } else if (word === '--') ended = true
      else if (this.addFlags(word, valued)) this.flags.at(-1)!.value = args[++at] ?? ''
    }
  }

  has(names: string | undefined): boolean {
    return this.flags.some(({ name }) => among(names, name))
  }

  values(names: string | undefined): string[] {
    return this.flags.flatMap(({ name, value }) => (value !== undefined && among(names, name) ? [value] : []))
  }

  /** Returns whether the next word is the last flag's value. */
  private addFlags(word: string, valued: string): boolean {
    const equals = word.indexOf('=')
    const name = equals === -1 ? word : word.slice(0, equals)
    if (word.startsWith('--') || (name.length > 2 && among(valued, name))) {
      this.flags.push(equals === -1 ? { name } : { name, value: word.slice(equals + 1) })
      return equals === -1 && among(valued, name)
    }
    for (let at = 1; at < word.length; at++) {
      const letter = `-${word[at]}`
      if (among(valued, letter)) {
        this.flags.push({ name: letter, value: word.slice(at + 1) })
        return at === word.length - 1
      }
      this.flags.push({ name: letter })
    }
    return false
  }
}

/** A word as a shell would need it typed. Variables stay as they are, for the agent to expand. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./${}~-]+$/.test(word) ? word : singleQuoted(word)
}

export function singleQuoted(word: string): string {
  return `'${word.replaceAll("'", String.raw`'\''`)}'`
}

export function splitAssignment(word: string): [name: string, value: string] {
  const [name = '', ...value] = word.split('=')
  return [name, value.join('=')]
}
