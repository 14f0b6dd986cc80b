const NAMED_ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\\': '\\' }

/** Undoes the backslash escapes that `printf`, `echo -e` and most languages share. NUL separates, as a newline does. */
export function unescape(text: string): string {
  return text.replace(/\\(x[\da-fA-F]{1,2}|u[\da-fA-F]{4}|0?[0-7]{1,3}|[ntr\\])/g, (_all, code: string) => {
    const number = /^[xu]/.test(code) ? parseInt(code.slice(1), 16) : parseInt(code, 8)
    return NAMED_ESCAPES[code] ?? (number === 0 ? '\n' : String.fromCharCode(number))
  })
}

export function echo(args: string[]): string {
  const start = args.findIndex((word) => !/^-[neE]+$/.test(word))
  const flags = args.slice(0, start === -1 ? undefined : start)
  // Whether escapes need -e depends on the shell, so they are always undone.
  return unescape(args.slice(flags.length).join(' ')) + (flags.join('').includes('n') ? '' : '\n')
}

export function printf(args: string[]): string {
  const [format = '', ...values] = args[0] === '--' ? args.slice(1) : args
  let output = ''
  let used = 0
  do {
    output += unescape(format).replace(/%[-+ #\d.]*([a-z%])/gi, (_all, kind: string) => {
      if (kind === '%') return '%'
      const value = values[used++] ?? ''
      return kind === 'b' ? unescape(value) : value
    })
  } while (used > 0 && used < values.length)
  return output
}

/** PowerShell is close enough to the shell for simple commands once its paths and variables are respelled. */
export function asShell(script: string): string {
  return script
    .replaceAll('\\', '/')
    .replace(/\$env:USERPROFILE/gi, '$HOME')
    .replace(/\$env:/gi, '$')
}
