import type { Rule } from '../core/finding.ts'

export const trustRules = {
  unapproved: {
    id: 'trust/unapproved',
    severity: 'high',
    title: 'An agent file was changed without write access',
    why: 'Agents obey this file, and text can be worded to pass any scanner. So the change waits for a maintainer, whatever it says.',
    fix: 'A maintainer reads the change, then approves the pull request or comments `/agent-latch approve <full commit SHA>`.',
  },
  editedLate: {
    id: 'trust/edited-after-trigger',
    severity: 'high',
    title: 'Text was edited after the run was started',
    why: 'Whoever started the agent read an earlier version. Swapping the text in between is a way to steer it unseen.',
    fix: 'Read the text as it stands, then start the agent afresh. A re-run keeps the old trigger, so it is refused too.',
  },
} satisfies Record<string, Rule>
