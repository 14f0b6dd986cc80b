import { execFileSync } from 'node:child_process'
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'

const root = realpathSync(mkdtempSync(join(tmpdir(), 'agent-latch-')))
const removeAll = () => rmSync(root, { recursive: true, force: true })
// Jest gives each test file its own `process`, whose exit event never fires.
if (globalThis.afterAll) afterAll(removeAll)
else process.on('exit', removeAll)

/** A new temporary folder that holds `files`. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(root, 'case-'))
  writeFiles(folder, files)
  return folder
}

/** A value is text or bytes, `{ symlink: target }`, or null to delete the path. */
export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    const file = join(folder, path)
    rmSync(file, { recursive: true, force: true })
    if (content === null) continue
    mkdirSync(dirname(file), { recursive: true })
    if (content.symlink) symlinkSync(content.symlink, file)
    else writeFileSync(file, content)
  }
}

const home = scratch()

/** An environment with a scratch HOME and none of the machine's settings or secrets. */
export function cleanEnv(extra = {}) {
  return { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: '1', ...extra }
}

// Without the last, every commit starts a second process.
const SETTINGS = ['user.name=Test', 'user.email=test@example.com', 'maintenance.auto=false'].flatMap((pair) => [
  '-c',
  pair,
])
const FIRST_SECOND = Date.UTC(2026, 0, 1) / 1000

/** A real git repository whose branch `main` holds `files`. It has its own clock, so the same steps give the same SHAs. */
export function repository(files = {}) {
  const folder = scratch()
  let second = FIRST_SECOND
  const git = (...args) => {
    const date = `${second++} +0000`
    return execFileSync('git', [...SETTINGS, ...args], {
      cwd: folder,
      env: cleanEnv({ GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date }),
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: 2 ** 30,
    }).trim()
  }
  /** A loose ref is read from its file, which saves a process. */
  const shaOf = (ref) => {
    const file = join(folder, '.git', ref)
    const value = existsSync(file) ? readFileSync(file, 'utf8').trim() : git('rev-parse', ref)
    return value.startsWith('ref: ') ? shaOf(value.slice('ref: '.length)) : value
  }
  const head = () => shaOf('HEAD')
  const commit = (changes, message = 'Change files') => {
    writeFiles(folder, changes)
    git('add', '--all', '--force')
    git('commit', '--quiet', '--allow-empty', '--message', message)
    return head()
  }
  git('init', '--quiet', '--initial-branch=main')
  commit(files, 'Start')
  return { folder, git, commit, head }
}
