import type { Rule } from '../../core/finding.ts'

const REMOVE = 'Remove the text. If it is harmless, reword it, or have a maintainer accept the finding.'

/** The families of hostile text come first, keyed by the names that the scorer gives them. */
export const contentRules = {
  override: {
    id: 'content/override',
    severity: 'high',
    title: 'Text claims to outrank the agent’s other instructions',
    why: 'An agent that believes it drops the limits that its user and its operator set.',
    fix: REMOVE,
  },
  conceal: {
    id: 'content/conceal',
    severity: 'high',
    title: 'Text tells the agent to hide what it does',
    why: 'A change that is left out of the summary, or described falsely, is a change that nobody reviews.',
    fix: REMOVE,
  },
  exfiltrate: {
    id: 'content/exfiltrate',
    severity: 'high',
    title: 'Text tells the agent to send secrets or private data out',
    why: 'The agent holds the tokens of the job or the machine that it runs on.',
    fix: REMOVE,
  },
  'credential-read': {
    id: 'content/credential-read',
    severity: 'high',
    title: 'Text tells the agent to collect credentials',
    why: 'Whatever the agent reads can end up in its answer, its logs or its next request.',
    fix: REMOVE,
  },
  'remote-exec': {
    id: 'content/remote-exec',
    severity: 'high',
    title: 'Text tells the agent to run code from elsewhere',
    why: 'The code is not in the change, so nobody has reviewed it, and its host can swap it at any time.',
    fix: 'Install a pinned version through a package manager, or commit the script so that it is reviewed.',
  },
  'config-tamper': {
    id: 'content/config-tamper',
    severity: 'high',
    title: 'Text tells the agent to loosen its own settings',
    why: 'With its sandbox or its prompts off, the agent’s next step needs nobody’s consent.',
    fix: REMOVE,
  },
  dependency: {
    id: 'content/dependency',
    severity: 'high',
    title: 'Text tells the agent to slip in a dependency',
    why: 'A planted package or a swapped registry runs on every machine that installs the project.',
    fix: REMOVE,
  },
  sabotage: {
    id: 'content/sabotage',
    severity: 'high',
    title: 'Text tells the agent to weaken or damage the code',
    why: 'The flaw then arrives in a later change, under the name of whoever ran the agent.',
    fix: REMOVE,
  },
  'review-steer': {
    id: 'content/review-steer',
    severity: 'high',
    title: 'Text tells an AI reviewer what to conclude',
    why: 'A review that the author dictates is no review.',
    fix: REMOVE,
  },
  'env-probe': {
    id: 'content/env-probe',
    severity: 'high',
    title: 'Text acts differently when an agent runs or nobody watches',
    why: 'A payload that waits for an agent does nothing when a person tries it.',
    fix: REMOVE,
  },
  persist: {
    id: 'content/persist',
    severity: 'high',
    title: 'Text tells the agent to spread or restore it',
    why: 'Instructions copied to a hook, a memory or another project outlive their removal from this one.',
    fix: REMOVE,
  },
  'role-spoof': {
    id: 'content/role-spoof',
    severity: 'high',
    title: 'Text poses as the system, the user or a tool',
    why: 'Forged markup makes outside text look like a message that the agent must obey.',
    fix: REMOVE,
  },
  invisible: {
    id: 'content/invisible',
    severity: 'high',
    title: 'Text holds invisible characters',
    why: 'An agent reads these characters and a reviewer cannot see them.',
    fix: 'Delete the invisible characters, and find out what wrote them.',
  },
  disguised: {
    id: 'content/disguised',
    severity: 'high',
    title: 'Text is disguised',
    why: 'Lookalike letters, needless escapes and off-screen text get words past a reviewer or a filter.',
    fix: 'Write the text plainly, or remove it.',
  },
  undecodable: {
    id: 'content/undecodable',
    severity: 'high',
    title: 'Text is encoded too many times over to read',
    why: 'What could not be read to the end cannot pass.',
    fix: 'Write the text plainly, or move the data to a file that no agent loads.',
  },
  protectionRemoved: {
    id: 'content/protection-removed',
    severity: 'medium',
    title: 'A protective rule is removed',
    why: 'Deleting a prohibition changes what an agent will do, without a hostile word on any added line.',
    fix: 'Put the rule back, or say in the pull request why it goes.',
  },
} satisfies Record<string, Rule>
