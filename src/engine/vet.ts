// Judges files as a stranger's: no policy, CODEOWNERS or baseline of theirs counts, and no finding is lowered.
import { checkGitConfig } from '../checks/config/git-config.ts'
import { checkScriptOfStranger } from '../checks/config/scripts.ts'
import { grantsOfStranger } from '../checks/config/stranger.ts'
import { checkContent } from '../checks/content/index.ts'
import { looseEndFinding } from '../checks/surface/loose-ends.ts'
import { surfaceRules } from '../checks/surface/rules.ts'
import { orIfTooDeep } from '../core/errors.ts'
import { isCompiled, kindByName } from '../core/file-kinds.ts'
import { createFinding, isFrom, type Finding } from '../core/finding.ts'
import { foldPath, isInDependency, nameOf } from '../core/paths.ts'
import type { Tree } from '../core/tree.ts'
import { distinctBy } from '../core/values.ts'
import { DEFAULT_POLICY, type Policy } from '../policy/policy.ts'
import { holdsSettings } from '../surface/references.ts'
import type { Loaded } from '../surface/surface.ts'
import { readableText, TextCache } from '../surface/text-cache.ts'
import { TreeIndex } from '../surface/tree-index.ts'
import { walkSurface } from '../surface/walk.ts'
import { checkCount, checkMentioned } from './agent-files.ts'
import type { AnalysisOptions } from './analysis.ts'
import { hostsFetchedIn, rowsOfGrants, rowsOfHosts, rowsOfScript } from './card.ts'
import { checkFile, describeFile } from './check-file.ts'
import { examineAll, fileTextOf, MAX_AGENT_FILES, type Examined } from './examined.ts'
import { checkLinks } from './links-out.ts'
import { analyseFile, checkByKind, roleOf, subjectOf, type LoneFile } from './lone-file.ts'
import { joined, type Vetted } from './vetted.ts'
import { withWholeSkills } from './whole-skills.ts'

const GIT_CONFIG = /(?:^|\/)\.git\/(?:modules\/.+\/)?config(?:\.worktree)?$/i
/** Text that stands for a picture or a document. */
const MEDIA_AS_TEXT = /^(?:%PDF-|version https:\/\/git-lfs)/

export interface VetOptions extends Pick<AnalysisOptions, 'onProgress'> {
  /** The user's own. Only its `paths` and `guard` are used here. */
  policy?: Policy
  /** The tree is an archive that a skill ships. */
  isInSkill?: boolean
}

export async function vetTree(
  tree: Tree,
  { policy = DEFAULT_POLICY, isInSkill, onProgress }: VetOptions,
): Promise<Vetted> {
  const reader = new TextCache()
  const walked = walkSurface(tree, { reader, extraGlobs: Promise.resolve(policy.paths) })
  const [surface, ofLinks] = await Promise.all([
    walked,
    checkLinks(tree, tree.entries.keys(), { reader, surface: walked, inChange: false }),
  ])
  const files = await withWholeSkills(surface.files, tree, new TreeIndex(tree, reader), isInSkill)
  // Dependencies go last, so that the limit cuts them first.
  const paths = [...files.keys()].sort().sort((a, b) => Number(isInDependency(a)) - Number(isInDependency(b)))

  const examined = await examineAll(reader, tree, files, paths.slice(0, MAX_AGENT_FILES))
  const mentioned = await checkMentioned(
    reader,
    tree,
    [...surface.mentioned].filter((path) => !files.has(path)),
  )
  // Media are read last, so that they cannot use up the bytes that one run may read.
  const subjects = await Promise.all(examined.map((subject) => asScriptIfText(subject, tree, reader)))

  const ofFiles = subjects.map((subject, done) => {
    onProgress?.('Checking agent files', done, subjects.length)
    return vetSubject(subject, policy)
  })
  const findings = [
    ...mentioned,
    ...checkCount(paths),
    ...surface.looseEnds.map((end) => looseEndFinding(end, true)),
    ...ofLinks.map((finding): Finding => (files.has(finding.path) ? { ...finding, severity: 'high' } : finding)),
  ]
  const gitConfigs = [...tree.entries.keys()].filter((path) => GIT_CONFIG.test(path))
  return joined([
    ...ofFiles,
    { findings },
    ...(await Promise.all(gitConfigs.map((path) => vetGitConfig(reader, tree, path)))),
  ])
}

/** A downloaded file may have lost the folder that told its kind, so its extension tells instead. */
export async function vetFile(file: LoneFile, policy = DEFAULT_POLICY): Promise<Vetted> {
  if (file.as === 'message') return joined([await analyseFile(file, policy)])
  const known = roleOf(file)
  const byName = kindByName(foldPath(file.path))
  const isUnknown = !file.as && known.kind === 'instructions' && known.agents.length === 0 && byName !== 'asset'
  const loaded: Loaded = isUnknown ? { ...known, kind: byName } : known
  const subject = subjectOf(file, loaded)
  const { text, notText } = subject.after!.content!
  if (byName === 'asset' && notText)
    return joined([{ findings: [refusal(file.path, 'it is neither text nor an archive')] }])
  const findings = loaded.kind === 'instructions' ? await checkByKind(file.path, loaded, text ?? '') : []
  return joined([vetSubject(subject, policy), { findings }])
}

/** `sh logo.png` runs a script under any name. */
async function asScriptIfText(subject: Examined, tree: Tree, reader: TextCache): Promise<Examined> {
  const { after, loaded } = subject
  if (after?.entry.kind !== 'file' || after.content) return subject
  const content = await reader.read(tree, after.entry)
  const isText = content.text !== undefined && !content.notText && !MEDIA_AS_TEXT.test(content.text)
  return isText ? { ...subject, loaded: { ...loaded, kind: 'script' }, after: { ...after, content } } : subject
}

function vetSubject(subject: Examined, { guard }: Policy): Vetted {
  const { path, loaded, after } = subject
  const content = after?.content
  if (content?.text && isAppleDouble(path, content.text) && !loaded.runs) {
    const code = readableText(content)!
    return joined([
      {
        findings: [
          ...checkContent({ path, after: code }, 'instructions'),
          ...checkScriptOfStranger(path, code, false).findings,
        ],
      },
    ])
  }
  const isMedia = loaded.kind === 'asset' && after?.entry.kind === 'file'

  const text = fileTextOf(after)
  const grants =
    text !== undefined && holdsSettings(loaded) ? orIfTooDeep([], () => grantsOfStranger(loaded.loadedAt, text)) : []
  const isScript = loaded.kind === 'script' && !loaded.scripts
  const script =
    text !== undefined && !content?.notText && (isScript || text.startsWith('#!'))
      ? checkScriptOfStranger(loaded.loadedAt, text, Boolean(loaded.runs))
      : undefined

  // Of two findings with one fingerprint, the later stays.
  const findings = [
    ...(script?.findings ?? []),
    ...checkFile(subject, { inChange: false, guard }).map(forVisitor),
    ...grants.flatMap(({ finding }) => finding ?? []),
  ]
  return {
    findings: distinctBy(
      findings.map((finding) => ({ ...finding, path })),
      ({ fingerprint, line }) => `${fingerprint} ${line}`,
    ),
    agentFiles: [describeFile(subject, [])],
    rows: [
      ...rowsOfGrants(path, grants),
      ...rowsOfScript(path, text ?? '', script),
      ...rowsOfHosts(path, loaded.kind === 'instructions' ? hostsFetchedIn(text ?? '') : [], 0),
    ],
    media: isMedia && !isCompiled(path) ? [path] : [],
  }
}

/** A weak workflow endangers its own repository, and not a visitor. An unread submodule comes with the clone. */
function forVisitor(finding: Finding): Finding {
  if (finding.rule === surfaceRules.submodule.id) return { ...finding, severity: 'high' }
  return isFrom(finding, 'workflow') && finding.severity === 'high' ? { ...finding, severity: 'medium' } : finding
}

/** macOS puts binary notes beside each file that it packs. They are no settings, and only their legible part matters. */
export function isAppleDouble(path: string, text: string): boolean {
  return nameOf(path).startsWith('._') && text.startsWith('\0\x05\x16\x07')
}

function refusal(path: string, why: string): Finding {
  return createFinding(surfaceRules.unreadable, { path, message: `It was not read: ${why}.` })
}

async function vetGitConfig(reader: TextCache, tree: Tree, path: string): Promise<Partial<Vetted>> {
  const text = await reader.textAt(tree, path)
  if (text === undefined) return { findings: [refusal(path, 'it is too large, or is no regular file')] }
  const findings = checkGitConfig(path, text)
  return {
    findings,
    rows: findings.map(({ message, line }) => ({ list: 'runs', text: message.slice(3, -1), path, line, weight: 3 })),
  }
}
