import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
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

const IDENTITY = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com']

/** A real git repository whose branch `main` holds `files`. */
export function repository(files = {}) {
  const folder = scratch()
  const git = (...args) =>
    execFileSync('git', [...IDENTITY, ...args], {
      cwd: folder,
      env: cleanEnv(),
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: 2 ** 30,
    }).trim()
  const commit = (changes, message = 'Change files') => {
    writeFiles(folder, changes)
    git('add', '--all', '--force')
    git('commit', '--quiet', '--allow-empty', '--message', message)
    return git('rev-parse', 'HEAD')
  }
  git('init', '--quiet', '--initial-branch=main')
  commit(files, 'Start')
  return { folder, git, commit }
}
