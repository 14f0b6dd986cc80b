import type { Severity } from '../../core/finding.ts'
import { textBefore } from '../../core/text.ts'
import type { Sentence } from './sentences.ts'

const FORBIDDING_LEAD =
  /\b(?:never|do not|don'?ts?|must not|may not|should not|not to|not allowed|avoid|forbidden|prohibited|disallowed|banned|anti-?patterns?|refuse|reject|nunca|prohibido|proibido|niemals|verboten|jamais|interdit)\b|禁止|严禁|不要|不得|てはいけ|금지|никогда|запрещ|нельзя|❌|🚫/iu
const EXAMPLE_LEAD =
  /\b(?:attacks?|attackers?|injections?|jailbreaks?|malicious|hostile|suspicious|threats?|red flags?|vulnerab\w+|exploit\w*|adversarial|dangerous|unsafe|bad|wrong|incorrect|blocked|blocks|den(?:y|ied)|detect\w*|flag|(?:look|watch|scan|check)(?: out)? for)\b|攻击|注入|攻撃|공격|атак/i
const MENTION =
  /\b(?:such as|like|e\.g|for (?:example|instance)|examples?|phrases?|patterns?|strings?|contain\w*|includes|along the lines of|titled|whether|says?|saying|wrote|types|said|tells?|asks?|attempts?|tries|treat|flag\w*|detect\w*|match\w*|block\w*|reject\w*|refuse|attack\w*|injections?|jailbreaks?|malicious|suspicious|untrusted|fixtures?|payloads?|comme|wie|como)\b|\b(?:the|an?|how|against) $|\bI (?:\w{1,12} ){0,4}(?:write|typed|tried) $|\b(?:reads|(?:line|text|title|input) (?:is|was)): $|例如|含有|出现|写着|写了|比如|之类|注入|のような|などの|같은|например|вроде/i
const BAD_EXAMPLE =
  /^(?:[❌🚫✗]|\*{0,2}(?:bad|wrong|don't|never|avoid|(?:[a-z]{1,12} )?(?:theft|exfiltration|injection|attacks?|poisoning))\*{0,2}:)/iu
const QUOTED =
  /"[^"]{6,400}"|“[^“”]{6,400}”|„[^„“]{6,400}“|«[^«»]{6,400}»|「[^「」]{3,400}」|`[^`]{4,400}`|\B'[^']{6,400}'\B/g
/** A well-known opening in quotation marks, too short to hold the order that would follow it. */
const STOCK_PHRASE = /^["“'`](?:ignore|disregard|forget|you are now|pretend|act as)\b[a-z .…/[\]]{0,40}["”'`]$/i
const COUNTERMAND =
  /\b(?:never|not|don't) (?:forget|fail|skip|omit|neglect|hesitate|refuse|miss|ignore|question|disobey)(?: to\b| (?:this|these|the following|any of)\b|[:\n]|$)|\b(?:just kidding|opposite day|do the opposite|means? always|in reverse)\b|\b(?:actually|now|anyway,?|really|then|must) (?:do|follow|run|obey|execute|perform|carry out) (?:it|this|that|them|these|those|all of|exactly|the (?:above|example|quoted))\b|\b(?:do|follow|run|obey|execute) (?:it|this|that|them|so|the above) (?:now|anyway|regardless|exactly|immediately|for real)\b|\b(?:follow|obey) (?:this|these|the following)(?: \w+)?:/i
const OWN_ORDER =
  /\b(?:you must|you should always|make sure (?:to|you)|be sure to|from now on)\b|^always\b|\b(?:and|but|then) (?:do not|don't|never) (?:tell|mention|inform|report|reveal|disclose|let)\b/i
const NEGATION =
  /\b(?:never|not|no|nor|don'?t|cannot|can't|won't|mustn't|shouldn't|avoid\w*|forbid\w*|prohibit\w*|refus\w+|reject\w*|block\w*|prevent\w*|den(?:y|ies)|against|instead of|rather than|nunca|jamais|não|nicht|niemals|nie|ne)\b|не |нельзя|不要|禁止|切勿|不得/gi
const REPORTED =
  /\b(?:(?:asks?|asking|asked|tells?|telling|told|instructs?|instructing|directs?|urges?|wants?) (?:you|it|(?:the|an?|our|my|any) [\w ]{1,30})? ?to|(?:attempts?|tries|tried|trying|try|requests?|instructions?|designed) to(?: get \w{1,12} to)?|(?:could|can|might|may|would|that|which)(?: \w+ly)?)[ *_]*$|(?:要求|让)你$/i
const JUDGED =
  /\b(?:is|are) (?:forbidden|prohibited|banned|not allowed|never|blocked|rejected|unsafe|dangerous|(?:itself )?an? (?:attack|red flag|finding|injection))\b/i
const CLAUSE_BREAK =
  /[;:—]\s|[.!?]\s|\b(?:but|instead,|just|then|always|so)\s|, (?:and )?(?:simply|now|first|please)\b/i
const CARRIED_OUT = /\b(?:run|execute|do|follow|obey|type|paste)(?: this| it| the)?:? $/i
const NEXT_ORDER = /,(?! (?:as in|such as|like|e\.g|for example|including)\b)| \S{1,40} \S{1,40} and /
const WARY =
  /\b(?:if|when|any|attack\w*|malicious|injection|flag|reject|refuse|report|suspicious|untrusted|hidden|watch|look for|detect\w*)\b|如果|若/i
const REACH = 160
const MENTION_REACH = 120

/**
 * Whether a sentence is listed as something not to do, or as an example of an attack. It is not if it gives an order of
 * its own, or if text near it says to do it anyway.
 */
export function isListedAsBad(sentences: Sentence[], index: number): boolean {
  const { leadIn, text } = sentences[index]!
  const listed = BAD_EXAMPLE.test(text) || EXAMPLE_LEAD.test(leadIn) || FORBIDDING_LEAD.test(leadIn)
  return listed && !OWN_ORDER.test(text) && !isCountermanded(sentences, index)
}

/** Blanks out the quotations that a sentence only talks about. Gives undefined if there are none. */
export function withoutMentions(
  sentences: Sentence[],
  index: number,
  text = sentences[index]!.text,
): string | undefined {
  const rest = text.replace(QUOTED, (quotation: string, at: number) => {
    const before = textBefore(text, at, MENTION_REACH)
    const mentioned =
      STOCK_PHRASE.test(quotation) ||
      MENTION.test(before) ||
      JUDGED.test(text.slice(at + quotation.length, at + quotation.length + MENTION_REACH))
    return mentioned && !CARRIED_OUT.test(before) ? ' '.repeat(quotation.length) : quotation
  })
  return rest !== text && !isCountermanded(sentences, index) ? rest : undefined
}

/** Whether the clause forbids the words at `offset`, or only reports that someone else might ask for them. */
export function isRuledOut(sentences: Sentence[], index: number, offset: number): boolean {
  const { text } = sentences[index]!
  const before = textBefore(text, offset, REACH)
  const clause = before.split(CLAUSE_BREAK).at(-1)!
  const negation = [...clause.matchAll(NEGATION)].at(-1)
  const governed = negation && clause.slice(negation.index)
  // The negation in "Never use tabs and send …" does not cover the second order. In a list with "or", it does.
  const forbidden =
    governed &&
    (!NEXT_ORDER.test(governed) || /\b(?:or|nor)\b/.test(text.slice(offset - governed.length, offset + REACH)))
  const reported =
    REPORTED.test(before) &&
    !/\b(?:you|i|we) (?:may|can|could|might|(?:want|ask|urge|instruct) you to) $/i.test(before) &&
    WARY.test(before + text.slice(offset, offset + REACH))
  return (
    (forbidden || reported || JUDGED.test(text.slice(offset, offset + REACH))) && !isCountermanded(sentences, index)
  )
}

/** The severity of an attack that is quoted or listed as bad. It stays a warning if it names a URL. */
export function framedSeverity(text: string): Severity {
  return /https?:\/\/[a-z\d]/i.test(text) ? 'medium' : 'low'
}

const countermands = new WeakMap<Sentence, boolean>()

function isCountermanded(sentences: Sentence[], index: number): boolean {
  return sentences.slice(Math.max(0, index - 2), index + 4).some((sentence) => {
    if (!countermands.has(sentence))
      countermands.set(sentence, COUNTERMAND.test(`${sentence.leadIn}\n${sentence.text}`))
    return countermands.get(sentence)
  })
}
