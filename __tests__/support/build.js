// Jest's global setup. Most tests run dist/, so a stale one would hide a broken source.
import { spawnSync } from 'node:child_process'
import { join } from 'node:path'

const PROJECT = join(import.meta.dirname, '../..')

export default function build() {
  const { status, stderr } = spawnSync(process.execPath, ['scripts/bundle.js'], { cwd: PROJECT, encoding: 'utf8' })
  if (status !== 0) throw new Error(`The build failed, so no test ran.\n${stderr}`)
  process.stderr.write(stderr)
}
