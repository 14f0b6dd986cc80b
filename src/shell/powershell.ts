/** PowerShell is close enough to the shell for simple commands once its paths and variables are respelled. */
export function asShell(script: string): string {
  return script
    .replaceAll('\\', '/')
    .replace(/\$env:USERPROFILE/gi, '$HOME')
    .replace(/\$env:/gi, '$')
}
