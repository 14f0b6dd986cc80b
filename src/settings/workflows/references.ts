import { posix } from 'node:path'
import type { Reference } from '../../core/file-versions.ts'
import { folderOf } from '../../core/paths.ts'
import { get } from '../../formats/node.ts'
import type { AgentStep } from './agent-steps.ts'
import { withoutSplices } from './expressions.ts'
import { lineOf, readText, type Step, type Text } from './model.ts'
import { readWorkflow, unlessBroken } from './read.ts'

/** Inputs and flags that name a file, less their dashes and underscores. */
const NAMES_INSTRUCTIONS = /^(?:(?:append)?(?:system)?prompt|message|instructions|outputschema)file$/
const NAMES_CONFIG = /^(?:settings|mcpconfig|codexhome)$/
const READ_BY_SHELL = /(?:\bcat|(?<!<)<)[ \t]{0,4}["']?([\w./-]+\.\w+)/g
const IN_ACTION_FOLDER = /(?:github\.action_path ?\}\}|GITHUB_ACTION_PATH\}?)"?\/([\w./-]+)/g

/** The files that a workflow or a local action hands to an agent, and the local actions and workflows that it runs. */
export function workflowReferences(path: string, text: string): Reference[] {
  const workflow = unlessBroken(readWorkflow(text))
  if (!workflow) return []
  const latches = new Set(workflow.latches.map(({ step }) => step))
  const steps = workflow.jobs.flatMap((job) => job.steps).filter((step) => !latches.has(step))
  const entryPoints = ['pre', 'main', 'post'].flatMap((key) => readText(get(workflow.node, 'runs', key)) ?? [])
  const scripts = [...entryPoints, ...steps.flatMap(({ run }) => matchesIn(run, IN_ACTION_FOLDER))]
  return [
    ...steps.flatMap(localTargets),
    ...workflow.agents.flatMap(filesGivenTo),
    ...scripts.flatMap((script) => refer(script, 'script', folderOf(path))),
  ]
}

function localTargets(step: Step): Reference[] {
  if (!/^[.$](?:\/|$)/.test(step.action)) return []
  const target = `.${step.action.slice(1)}`
  const files = /\.ya?ml$/.test(target)
    ? [target]
    : ['action.yml', 'action.yaml'].map((name) => posix.join(target, name))
  return files.flatMap((file) => refer({ text: file, line: lineOf(step, 'uses') }, 'workflow'))
}

function filesGivenTo({ step, args, argsText }: AgentStep): Reference[] {
  const named = (name: string, value: Text) => {
    const bare = name.replace(/[-_]/g, '')
    if (NAMES_INSTRUCTIONS.test(bare)) return refer(value, 'instructions')
    return NAMES_CONFIG.test(bare) ? refer(value, 'config') : []
  }
  const fromFlags = args.flatMap((arg, at) => {
    const [flag = '', value = args[at + 1] ?? ''] = arg.split('=', 2)
    return flag.startsWith('--') ? named(flag, { text: value, line: argsText!.line }) : []
  })
  const fromInputs = [...step.inputs].flatMap(([name, value]) => named(name, value))
  const prompts = matchesIn(step.run, READ_BY_SHELL).filter(({ text }) => /\.(?:md|txt|prompt)$/.test(text))
  return [...fromInputs, ...fromFlags, ...prompts.flatMap((file) => refer(file, 'instructions'))]
}

function matchesIn(script: Text | undefined, pattern: RegExp): Text[] {
  if (!script) return []
  const files = new Set([...script.text.matchAll(pattern)].map(([, file]) => file!))
  return [...files].map((file) => ({ text: file, line: script.line }))
}

/** Gives no reference for inline JSON, or for a path that is only known on the runner. */
function refer({ text, line }: Text, loadedAs: Reference['loadedAs'], from = ''): Reference[] {
  const target = withoutSplices(text.trim()).replace(/^\$\{?GITHUB_WORKSPACE\}?/, '.')
  if (target === '' || /^[/~]|[${\n]/.test(target)) return []
  return [{ target: posix.normalize(target), from, match: 'path', loadedAs, line }]
}
