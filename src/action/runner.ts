import { appendFileSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import * as core from '@actions/core'
import { messageOf } from '../core/errors.ts'
import { inert } from '../core/visible.ts'

export type Level = 'error' | 'warning' | 'notice'

const MAX_MESSAGE_LENGTH = 4000

export function log(line: string): void {
  core.info(inert(line))
}

export function annotate(
  level: Level,
  lines: string[],
  { title = 'agent-latch', file, ...position }: core.AnnotationProperties = {},
): void {
  const message = lines.map(inert).join('\n').slice(0, MAX_MESSAGE_LENGTH)
  core[level](message, { title, file: file && inert(file), ...position })
}

/** Runs an extra whose failure must not change the verdict. `failure` starts the warning. */
export async function warnOnFailure(failure: string, extra: () => Promise<void>): Promise<void> {
  try {
    await extra()
  } catch (error) {
    annotate('warning', [`${failure} ${messageOf(error)}`])
  }
}

export function setOutputs(outputs: Record<string, string>): void {
  for (const [name, value] of Object.entries(outputs)) core.setOutput(name, value)
}

export function addSummary(markdown: string): void {
  if (process.env.GITHUB_STEP_SUMMARY) appendFileSync(process.env.GITHUB_STEP_SUMMARY, markdown)
}

export const runnerTemp = () => process.env.RUNNER_TEMP || tmpdir()
export const workspace = () => process.env.GITHUB_WORKSPACE || process.cwd()

let stepFolder: string | undefined

/** Writes a file of this step outside the workspace, and returns its path. */
export function writeResult(name: string, content: string): string {
  stepFolder ??= mkdtempSync(join(runnerTemp(), 'agent-latch-'))
  const file = join(stepFolder, name)
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, content)
  return file
}
