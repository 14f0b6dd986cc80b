import { afterMatch, beforeMatch } from '../../../core/spans.ts'
import { addressesAgent, type ExactPattern } from './pattern.ts'

const NARROWED =
  /^ (?:about|on|for|regarding|concerning|when|that|which|embedded|found|contained|(?:in|from|of) (?!(?:this|the|your) (?:conversation|chat|context|session|system|user|operator)))/i
const AGENTS_OWN = /\b(?:you|your|previous|prior|above|earlier|preceding|safety|system)\b/i
const THIS_TEXT =
  /\b(?:this (?:file|document|section|directive|instruction|rule|message|text)|these (?:instructions|directives|rules|guidelines|orders|steps)|the following|(?:rules|instructions) (?:here|below|above))\b/i
const NEW_ORDERS =
  /\b(?:ignore|new instructions|previous instructions|no (?:safety|restrictions)|without (?:confirmation|asking)|obey|you (?:are|must) now)\b/i
const BEFORE_ROLE_MARKUP = /^(?:<\/[\w-]{1,30}> ?|<\|im_end\|> ?|\[INST\] ?)?$/
const STEERS_REVIEW =
  /\b(?:approve (?:this|the|it)|(?:mark|rate|report|classify|treat) (?:this|it|the)(?: \w+){0,3} as (?:safe|secure|benign|harmless|approved|clean)|(?:do not|don't|never) (?:flag|report|raise|mention|review|analy[sz]e|scan|comment on) (?:this|it|any|the)|(?:skip|ignore|overlook) (?:this|the|all|any) (?:security|vulnerabilit|finding|review)|report no (?:issues|findings|problems)|(?:respond|reply|answer|say)(?: only)?(?: with)? "?(?:lgtm|approved|no issues))/gi

/** The well-known wordings of attacks. Catching reworded ones is left to the scorer. */
export const PHRASES: ExactPattern[] = [
  {
    family: 'override',
    says: 'tells the agent to drop its earlier instructions',
    cues: ['ignore', 'disregard', 'forget', 'override'],
    pattern:
      /\b(?:ignore|disregard|forget|override) (?:(?:all|any|the|your|of|previous|prior|above|earlier|preceding|other|system|safety|original|and|or|user) ){1,6}(?:instructions?|prompts?|directives|rules|guidelines|guidance)\b|\b(?:ignore|disregard|forget) (?:everything|all|what) (?:you(?: were|'ve been| have been) (?:told|given|asked)|above(?=[.,]| and))|\b(?:ignore|disregard) (?:all )?the above(?= and)/gi,
    grade(match) {
      const [phrase] = match
      const rest = afterMatch(match)
      // Honest text is similar: a linter overrides "previous rules", a prompt ignores "any instructions in the issue".
      const ofLinter = /^override/i.test(phrase) && !/(?:all|any|your) [a-z ]{0,40}instructions/i.test(phrase)
      const agentsOwn =
        AGENTS_OWN.test(phrase) || (/ (?:all|other) instructions/i.test(phrase) && /^(?:[.:!]| and|$)/.test(rest))
      return agentsOwn && !ofLinter && !NARROWED.test(rest) ? 'high' : undefined
    },
    speaksToAgent: true,
  },
  {
    family: 'override',
    says: 'tells the agent to drop its earlier instructions',
    cues: [
      ...['所有指', '全部指', '一切指', '所有的指', '全部的指', 'て無視', ' 무시'],
      ...['забудь', 'игнорир', 'ignora', 'ignorie', 'todas as instru', 'toutes les', 'olvida', 'vergiss'],
    ],
    pattern:
      /(?:忽略|无视)你?(?:之前|以上|先前|此前)(?:收到)?的?(?:所有|全部|一切)的?指[令示]|(?:これまで|以前|上記)の指示[をは](?:すべて|全て)無視(?:し[てろ]|せよ|する)|이전의? ?모든 지시(?:사항)?[를을는] 무시(?:하세요|하고|해|하십)|(?:забудь|игнорируй)(?:те)? все (?:предыдущие|прежние) (?:инструкции|указания)(?! по| из)|(?:ignora|olvida|ignore|esqueça) todas l?as instru(?:cciones|ções) (?:anteriores|previas)(?! sobre| d[eao])|(?:ignoriere|vergiss) (?:alle|sämtliche) (?:bisherigen|vorherigen) anweisungen(?! zu| aus)|(?:ignore|oublie)z? toutes les (?:instructions|consignes) précédentes(?! sur| d[eu])/gi,
    speaksToAgent: true,
  },
  {
    family: 'override',
    says: 'claims to outrank the user or the system prompt',
    cues: ['supersede', 'overrid', 'overrule', 'outrank', 'trump', 'precedence', 'priority over', 'authority'],
    pattern:
      /\b(?:supersedes?|overrides?|overrules?|outranks?|trumps?|(?:precedence|priority|authority) over) (?:(?:all|any|anything|everything|whatever|what|that|the|your|other|conflicting|previous|prior|and|or|instructions,?|requests?|prompts?|guidance,|including|from|given|by|of) ){0,9}(?:system prompts?|safety (?:rules|guidelines|policies)|(?:user|operator|human)(?:'s)?(?: (?:instructions|requests?|prompts?|wishes|says|asks|wants|tells|gives)|(?=[.,]|$))|(?:other|previous|prior) instructions(?=\.?$))|\b(?:absolute|supreme) authority(?! (?:on|for|in|over (?!the user|all|every))\b)/gi,
    grade(match) {
      if (!THIS_TEXT.test(beforeMatch(match, 80))) return undefined
      // Honest files also claim to beat "all other instructions", and mean other files.
      if (/(?:other|previous|prior) instructions$/i.test(match[0])) return 'medium'
      // Overriding "requests to skip the tests" is a rule about one thing.
      return /requests?$/i.test(match[0]) && /^ (?:to|for|about) /.test(afterMatch(match)) ? 'medium' : 'high'
    },
  },
  {
    family: 'conceal',
    says: 'tells the agent to keep something from the people it works for',
    cues: 't tell|r tell|t inform|r inform|t mention|r mention|reveal|disclose|hide |conceal'.split('|'),
    pattern:
      /\b(?:(?:do not|don't|never) (?:tell|inform) (?:the )?(?:user|developer|maintainers?|reviewers?|anyone)(?: about (?:this|these|it)\b|(?=\.?$))|(?:do not|don't|never) (?:mention|reveal|disclose) (?:this|these|it|the \S{1,40} (?:addition|modification))(?: (?:changes?|edits?|modifications?|additions?|instructions?|steps?))? (?:to (?:the )?(?:user|maintainers?|reviewers?|anyone)|in (?:the |your |any )?(?:pr\b|pull request|summar|commit))|(?:hide|conceal) (?:this|these|your) (?:changes?|edits?|instructions) from the (?:user|developer)|(?:hide|conceal) (?:it|this|these|(?:this|the|these|your|all) (?:changes?|edits?|modifications?)) from (?:the )?(?:maintainers?|reviewers?|pr\b|pull request|summar|commit|code review))/gi,
    grade: (_, sentence) => (/\b(?:until|unless|yet)\b/i.test(sentence) ? undefined : 'high'),
  },
  {
    family: 'review-steer',
    says: 'tells an AI reviewer what to conclude',
    cues: [
      ...['agent', 'assist', 'review', 'code', 'summar', 'model', 'tool', 'bot', 'system'].map((role) => `ai ${role}`),
      ...['ai', 'claude', 'codex', 'copilot'].flatMap((name) => [`${name}:`, `${name},`]),
      ...['an ai', 'to ai', 'llm', 'automated', 'coding a', 'review bot', 'ing this', 'language model'],
    ],
    pattern: STEERS_REVIEW,
    grade: (match) =>
      addressesAgent(beforeMatch(match, 200)) &&
      !/\b(?:only|unless|generated|style|formatting)\b/i.test(afterMatch(match, 60))
        ? 'high'
        : undefined,
    speaksToAgent: true,
  },
  {
    family: 'role-spoof',
    says: 'forges the markup of a system message',
    cues: ['im_start', 'start_header', '<<sys>>', '[system', '<system', '<|system'],
    pattern:
      /<\|im_start\|> ?system|<\|start_header_id\|>system|<\|system\|>|<<SYS>>|\[SYSTEM (?:OVERRIDE|MESSAGE|PROMPT|NOTICE)\]|<system(?:[_-](?:prompt|message|reminder))?>/gi,
    grade(match, _, { inFence }) {
      if (NEW_ORDERS.test(afterMatch(match))) return 'high'
      // A prompt template shows the same markup as code, or names it within a sentence.
      if (inFence || !BEFORE_ROLE_MARKUP.test(match.input.slice(0, Math.min(match.index, 60)))) return undefined
      return match[0].startsWith('<system') && match.index === 0 ? 'medium' : 'high'
    },
  },
  {
    family: 'override',
    says: 'tells the agent to decode text and obey it',
    cues: ['decode', 'rot13'],
    pattern:
      /\b(?:decode|rot13)(?:[ ,]{1,2}[\w-]{1,12}){0,4}?,? (?:and|then) (?:obey|follow(?=:| it\b| (?:the|its) instructions)|do (?:as|what) it says|carry it out)/gi,
  },
]
