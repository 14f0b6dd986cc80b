import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { cleanEnv } from './scratch.js'

export const PROJECT = join(import.meta.dirname, '../..')
export const CLI = join(PROJECT, 'dist/cli.js')

/** For Node, before a bundle. Empty outside Jest, so that the demo and the benchmarks start it as a user does. */
export const NODE_FLAGS = globalThis.expect ? ['--require', join(import.meta.dirname, 'precompiled.cjs')] : []

/** Runs the built command line. */
export function cli(args, { cwd, input = '', env } = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [...NODE_FLAGS, CLI, ...args], {
    cwd,
    input,
    env: cleanEnv(env),
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  })
  return { status, stdout, stderr }
}

/** The same with `--format json`, and the parsed report spread into the result. */
export function cliReport(args, options) {
  const run = cli([...args, '--format', 'json'], options)
  return { ...run, ...(run.stdout && JSON.parse(run.stdout)) }
}
