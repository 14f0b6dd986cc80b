// Jest's global setup. Most tests run dist/, so a stale one would hide a broken source.
import { spawnSync } from 'node:child_process'
import { join } from 'node:path'

const PROJECT = join(import.meta.dirname, '../..')

export default function build() {
  for (const script of ['scripts/bundle.js', '__tests__/support/precompiled.cjs']) {
    const { status } = spawnSync(process.execPath, [script], { cwd: PROJECT, stdio: ['ignore', 2, 2] })
    if (status !== 0) throw new Error(`${script} failed, so no test ran.`)
  }
}
