import { readdirSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'

/** The top of the checkout that holds `folder`, found without starting git. */
export function repositoryRoot(folder: string): string | undefined {
  if (isCheckout(folder)) return folder
  return dirname(folder) === folder ? undefined : repositoryRoot(dirname(folder))
}

/** Codex's sandbox leaves an empty `.git` in the temp folder, which would make one project of all that is in there. */
function isCheckout(folder: string): boolean {
  const dotGit = join(folder, '.git')
  try {
    const stats = statSync(dotGit, { throwIfNoEntry: false })
    return stats !== undefined && (stats.isFile() || readdirSync(dotGit).length > 0)
  } catch {
    return false
  }
}
