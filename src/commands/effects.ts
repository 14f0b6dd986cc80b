import { basename, isAbsolute, resolve } from 'node:path'
import type { Protection } from '../hook/protection.ts'
import { DECODED, ENVIRONMENT, fillUnknown, isKnown, isSmuggled, UNKNOWN } from '../shell/marks.ts'
import type { Action, Connect, Write } from './action.ts'
import { hostOf, URLS } from './allowed-hosts.ts'
import { isInside, smallText, statOf, type Places } from './places.ts'
import { Disk } from './planned-disk.ts'

const SINK = /^\/dev\/(?:null|zero|tty|std(?:out|err)|fd\/(?:[12]|\d{2,}))$/
const REGISTRY_CONFIG =
  /\/(?:\.npmrc|\.yarnrc(?:\.yml)?|\.?bunfig\.toml|pip\.(?:conf|ini)|uv\.toml|\.cargo\/config(?:\.toml)?|\.bundle\/config|nuget\.config|\.condarc)$/i

export type WriteOptions = Pick<Write, 'content' | 'folder' | 'guessed'> & {
  /** All that is under the path changes with it. */
  tree?: boolean
  /** False for a command that replaces a symlink and not its target. */
  follow?: boolean
  /** Text that goes into the file, where the whole content is not known. */
  added?: string
}

export type Setting = Pick<Effects, 'places' | 'protection' | 'cwd' | 'env'> & { downloads: Map<string, string> }

/** Collects what one tool call would do. */
export class Effects {
  readonly actions: Action[] = []
  /** Shell scripts that are still to be followed. */
  readonly scripts: { script: string; cwd: string }[] = []
  readonly disk: Disk
  readonly places: Places
  readonly protection: Protection
  readonly cwd: string
  readonly env: NodeJS.ProcessEnv

  constructor({ places, protection, downloads, cwd, env }: Setting) {
    this.disk = new Disk(downloads)
    this.places = places
    this.protection = protection
    this.cwd = cwd
    this.env = env
  }

  follow(script: string, cwd = this.cwd): void {
    this.scripts.push({ script, cwd })
  }

  forbid(what: string, advice?: string): void {
    this.actions.push({ kind: 'forbidden', what, advice })
  }

  unresolved(what: string): void {
    this.actions.push({ kind: 'unresolved', what })
  }

  connect(address: string, through: Connect['through'] = 'command'): void {
    if (/^file:/i.test(address)) this.look(decodeURI(address).replace(/^file:(?:\/\/[^/]*)?/i, ''), this.cwd)
    else this.actions.push({ kind: 'connect', host: hostOf(address), through })
    if (!isKnown(address)) this.unresolved(`connect to ${address}`)
  }

  /** Records a read, and returns where it lands. */
  look(path: string, cwd: string, tree = false): string {
    const target = this.disk.locate(path, cwd)
    if (!isKnown(target.real)) this.unresolved(`read ${path}`)
    if (path.includes(DECODED)) this.forbid('read a file whose name is encoded')
    this.actions.push({ kind: 'read', ...target, tree })
    return target.real
  }

  change(path: string, cwd: string, { tree = false, follow = true, added, ...details }: WriteOptions = {}): void {
    const target = this.disk.locate(path, cwd, follow)
    const { content, folder } = details
    if (path === '' || SINK.test(target.real)) return
    if (isSmuggled(path)) this.forbid('write to a file whose name is fetched or decoded')
    if (!isKnown(target.real)) this.unresolved(`write to ${path}`)
    if (content?.includes(ENVIRONMENT)) this.forbid(`copy the environment into ${path}`)
    this.actions.push({ kind: 'write', ...target, ...details })
    // As in `$ROOT/.github`, an unknown folder may be the one that we are in.
    const root = isKnown(basename(target.real)) ? resolve(fillUnknown(target.real, '.')) : target.real
    for (const file of tree ? this.protection.within(root) : []) {
      this.actions.push({ kind: 'write', named: file, real: file, ...details })
    }
    if (REGISTRY_CONFIG.test(target.real)) this.newRegistries(smallText(target.real) ?? '', content ?? added ?? '')
    if (folder) this.disk.folders.add(target.real)
    else if (!details.guessed) this.disk.files.set(target.real, content ?? UNKNOWN)
  }

  private newRegistries(before: string, after: string): void {
    const lines = after.split('\n').filter((line) => !/^\s*[#;]/.test(line) && !before.split('\n').includes(line))
    for (const line of lines) {
      const unnamed = isSmuggled(line) || /registry[ =.]|index-url/.test(line) ? [UNKNOWN] : []
      for (const url of line.match(URLS) ?? unnamed) this.connect(url, 'registry setting')
    }
  }

  /** Where `cd` leads. */
  enter(path: string, cwd: string): { path: string; exists: boolean } {
    const { named, real } = this.disk.locate(path, cwd)
    if (!isKnown(real) || !isInside(this.places.workspace, real)) this.unresolved(`change folder to ${path}`)
    // The shell keeps the path as it was typed, so that `cd ..` leaves a symlink the way it came.
    return { path: path.includes('..') && !statOf(named) ? real : named, exists: this.disk.isFolder(real) }
  }

  /** Writes text to a file, as a redirection does. */
  put(path: string, cwd: string, content: string, append: boolean): void {
    const { real } = this.disk.locate(path, cwd)
    const before = append && (this.disk.files.has(real) || statOf(real)) ? this.disk.content(real) : ''
    this.change(path, cwd, { content: before + content })
  }

  evaluate(script: string): void {
    if (isSmuggled(script)) this.forbid('run text that is fetched or decoded')
    else if (!isKnown(script)) this.unresolved('run a script that is put together while it runs')
  }

  /** Expands `~` in a path that an agent's own tool is given. */
  withHome(path: string): string {
    return isAbsolute(path) ? path : path.replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/|$)/, () => this.places.home)
  }
}
