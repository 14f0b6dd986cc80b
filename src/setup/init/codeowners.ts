import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { CODEOWNERS_PATHS, linesToPaste, parseCodeowners, patternFor } from '../../checks/owners/index.ts'
import { toText } from '../../core/text.ts'
import { codeownersPatterns } from '../../surface/catalog.ts'
import { planEdit, withParagraph, type Plan } from './edit.ts'

const COMMENT =
  '# Added by agent-latch init. GitHub uses the last matching pattern, so this block belongs at the end.\n'
const NO_OWNER = 'Give the agent files a code owner: run `agent-latch init --owner @USER` or `--owner @ORG/TEAM`.'

/** With no owners given, those who own the CODEOWNERS file itself are taken. */
export function planCodeowners(root: string, given: string[], agentPaths: string[]): Plan {
  const path = CODEOWNERS_PATHS.find((candidate) => existsSync(join(root, candidate))) ?? CODEOWNERS_PATHS[0]
  const parse = (text: string) => parseCodeowners(path, toText(Buffer.from(text)))
  let owners = given
  const edit = planEdit(root, path, (text = '') => {
    const file = parse(text)
    if (owners.length === 0) owners = file.ownersOf(path)
    if (owners.length === 0) return text

    const names = owners.map((owner) => owner.toLowerCase())
    const includesOurs = (others: string[]) => names.every((name) => others.some((one) => one.toLowerCase() === name))
    const settled = (pattern: string) => {
      const alone = parse(linesToPaste([pattern], owners))
      const matched = [path, ...agentPaths].filter((other) => alone.ownersOf(other).length > 0)
      const written = file.lines.some((line) => line.pattern === pattern && includesOurs(line.owners))
      return written && matched.every((other) => includesOurs(file.ownersOf(other)))
    }
    // Any workflow can pose as the required check, and a new CODEOWNERS file can take the place of this one.
    const guards = ['/.github/', ...CODEOWNERS_PATHS.slice(1, CODEOWNERS_PATHS.indexOf(path) + 1).map(patternFor)]
    const general = [...codeownersPatterns(), ...guards]
    const byGeneral = parse(linesToPaste(general, owners))
    const reached = agentPaths.filter((other) => byGeneral.ownersOf(other).length === 0).map(patternFor)
    const missing = [...general, ...reached].filter((pattern) => !settled(pattern))
    return missing.length === 0 ? text : withParagraph(text, `${COMMENT}${linesToPaste(missing, owners)}\n`)
  })
  return owners.length > 0 ? { edits: [edit], todo: [] } : { edits: [], todo: [NO_OWNER] }
}
