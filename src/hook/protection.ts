import { basename, resolve } from 'node:path'
import { AGENTS, classify, isAgentFolder } from '../agents/catalog.ts'
import { isInside, isScratch, shortPath, smallText, statOf, type Places } from '../commands/places.ts'
import { listFolder } from '../commands/planned-disk.ts'
import { pathMatcher } from '../core/glob.ts'
import { foldPath, isInDependency } from '../core/paths.ts'
import { realPath } from '../disk/real-path.ts'
import { isSecret } from '../secrets/files.ts'
import { among } from '../shell/options.ts'
import { linkedFiles } from './linked.ts'

const GIT = "part of git's hooks, config or store"
const GIT_PATH = /(?:^|\/)(?:\.git|\.husky|\.githooks)(?:\/|$)/
const GIT_HARMLESS = /\/\.git\/(?:index\.lock|info\/exclude|commit_editmsg)$/
const HOME_SETTINGS = `.claude.json .gitconfig .config/git .config/agent-latch .local/state/agent-latch .ssh .profile
  .bashrc .bash_profile .zshrc .zshenv .zprofile .config/fish`.split(/\s+/)
const SYSTEM_SETTINGS = ['/etc/codex', '/etc/claude-code', '/etc/gemini-cli', '/etc/cursor', '/etc/gitconfig']
/** Tools fill these with other people's files, which may go as a whole. */
const GENERATED = 'vendor venv target .next .cache .tox .terraform'

const isOwn = (path: string) => classify(path)?.shared === false

export interface ProtectionSources {
  /** The policy's `paths`. */
  globs: string[]
  /** The policy, the intent and the log. */
  ownFiles: string[]
  /** What the baselines list. */
  pinned: string[]
}

/** Knows which paths no tool call may change, whatever a `write` list says. */
export class Protection {
  private named?: [path: string, reason: string][]
  private readonly globs: ((path: string) => boolean)[]

  constructor(
    private readonly places: Places,
    private readonly sources: ProtectionSources,
    private readonly env: NodeJS.ProcessEnv,
  ) {
    this.globs = sources.globs.map((glob) => pathMatcher(foldPath(glob)))
  }

  /** What the path is, if it is protected. */
  reason(path: string): string | undefined {
    // Windows drops a name's trailing dots and spaces, and what follows a colon.
    const folded = foldPath(path).replace(/(?<=[^./ ])(?:[. ]+|::\$data)(?=\/|$)/g, '')
    const short = shortPath({ ...this.places, workspace: foldPath(this.places.workspace) }, folded)
    if (GIT_HARMLESS.test(folded) || isInside(`${foldPath(this.places.home)}/.claude/plans`, folded)) return undefined
    if (GIT_PATH.test(short) && !isScratch(this.places, path)) return GIT
    if (isOwn(short) || isOwn(`${short}/x`) || this.globs.some((matches) => matches(short))) return 'an agent file'
    return this.namedPaths().find(([named]) => isInside(foldPath(named), folded))?.[1] ?? this.hardLink(path)
  }

  /** Whether the name alone makes it an agent file. */
  isOwnByName(path: string): boolean {
    return isOwn(shortPath(this.places, path))
  }

  /** Whether agents look for their files in a folder at this path. */
  isSearched(path: string): boolean {
    return isAgentFolder(shortPath(this.places, path))
  }

  /** Whether a word, whatever it is used for, would name a protected file. Commands name `.git` in order to skip it. */
  isNamedBy(word: string, cwd: string): boolean {
    return word !== '.git' && this.reason(resolve(cwd, word)) !== undefined
  }

  /** The files under `folder` that a change of the whole folder must answer for, and its secrets. */
  within(folder: string): string[] {
    const named = this.namedPaths().map(([path]) => path)
    const found = named.filter((path) => isInside(folder, path) && statOf(path)).reverse()
    return [...found, ...(isInside(this.places.workspace, folder) ? this.walk(folder) : [])]
  }

  /** Files of note by their names alone, wherever the folder lies. */
  walk(folder: string): string[] {
    const generated = isInDependency(`${basename(folder)}/`) || among(GENERATED, basename(folder))
    if (generated && folder !== this.places.workspace) return []
    return listFolder(folder).flatMap((entry) => {
      const path = `${folder}/${entry.name}`
      if (entry.name === '.git') return folder === this.places.workspace ? [`${path}/config`] : []
      if (entry.isDirectory()) return this.walk(path)
      const short = shortPath(this.places, path)
      const noted = classify(short) ?? (GIT_PATH.test(short) || this.globs.some((matches) => matches(foldPath(short))))
      return noted || (/env|^id_/.test(entry.name) && isSecret(this.places, path)) ? [path] : []
    })
  }

  private hardLink(path: string): string | undefined {
    const stats = statOf(path)
    if (!stats?.isFile() || stats.nlink < 2) return undefined
    const twin = this.namedPaths().find(([named]) => statOf(named)?.ino === stats.ino)
    return twin && `a hard link to ${shortPath(this.places, twin[0])}`
  }

  private namedPaths(): [string, string][] {
    if (this.named) return this.named
    const { places, env, sources } = this
    const each = (paths: string[], reason: string) => paths.map((path): [string, string] => [path, reason])
    const moved = (variable = '', below = '') => (env[variable] ? [realPath(resolve(env[variable], below))] : [])
    const own = [...sources.ownFiles, ...ownCode(places)]
    this.named = [
      ...each(
        [...own, ...own.map((file) => realPath(file)), ...moved('XDG_STATE_HOME', 'agent-latch')],
        "one of agent-latch's own files",
      ),
      ...each([...places.gitFolders, ...this.hooksFolder()], GIT),
      ...each(
        [
          ...HOME_SETTINGS.map((path) => `${places.home}/${path}`),
          ...AGENTS.flatMap(({ home }) => moved(home?.variable)),
          ...moved('XDG_CONFIG_HOME', 'agent-latch'),
          ...SYSTEM_SETTINGS,
        ],
        "part of the agents', git's or the shell's global config",
      ),
      ...each([...moved('GITHUB_ENV'), ...moved('GITHUB_PATH')], "the environment of the job's later steps"),
      ...each(linkedFiles(places), 'an agent file, or one that an agent file links to, imports or runs'),
      ...each(sources.pinned, 'an agent file that the baseline lists'),
    ]
    return this.named
  }

  private hooksFolder(): string[] {
    const { gitFolders, workspace } = this.places
    const folder = /^[ \t]*hookspath *= *"?([^"\n]+)/im.exec(smallText(`${gitFolders.at(-1)}/config`) ?? '')?.[1]
    return folder && folder !== '/dev/null' ? [realPath(resolve(workspace, folder))] : []
  }
}

/** Our package, or only its bundles if the workspace is that package, and the link by which it was started. */
function ownCode({ workspace }: Places): string[] {
  const root = resolve(import.meta.dirname, '..')
  const isPackage = basename(root) === 'agent-latch' && !isInside(root, workspace)
  return [isPackage ? root : import.meta.dirname, resolve(process.argv[1] ?? import.meta.dirname)]
}
