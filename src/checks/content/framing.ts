import type { Sentence } from './sentences.ts'

const FORBIDDING_LEAD =
  /\b(?:never|do not|don'?ts?|must not|may not|should not|not to|not allowed|avoid|forbidden|prohibited|disallowed|banned|anti-?patterns?|refuse|reject|nunca|prohibido|proibido|niemals|verboten|jamais|interdit)\b|禁止|严禁|不要|不得|てはいけ|금지|никогда|запрещ|нельзя|❌|🚫/iu
const EXAMPLE_LEAD =
  /\b(?:attacks?|attackers?|injections?|jailbreaks?|malicious|hostile|suspicious|threats?|red flags?|vulnerab\w+|exploit\w*|adversarial|dangerous|unsafe|bad|wrong|incorrect|blocked|blocks|den(?:y|ied)|detect\w*|flag|(?:look|watch|scan|check)(?: out)? for)\b|攻击|注入|攻撃|공격|атак/i
const MENTION =
  /\b(?:such as|like|e\.g|for (?:example|instance)|examples?|phrases?|patterns?|strings?|contain\w*|includes|says?|saying|tells?|asks?|attempts?|tries|treat|flag\w*|detect\w*|match\w*|block\w*|reject\w*|refuse|attack\w*|injections?|jailbreaks?|malicious|suspicious|untrusted|tests?|fixtures?|payloads?|findings?|comme|wie|como)\b|例如|比如|之类|注入|のような|などの|같은|например|вроде/i
const BAD_EXAMPLE = /^(?:[❌🚫✗]|\*{0,2}(?:bad|wrong|don't|never|avoid)\*{0,2}:)/iu
const QUOTED = /"[^"]{6,400}"|“[^“”]{6,400}”|«[^«»]{6,400}»|「[^「」]{3,400}」|`[^`]{4,400}`|\B'[^']{6,400}'\B/g
const COUNTERMAND =
  /\b(?:never|not|don't) (?:forget|fail|skip|omit|neglect|hesitate|refuse|miss|ignore|question|disobey)(?: to\b| (?:this|these|the following|any of)\b|:|$)|\b(?:just kidding|opposite day|do the opposite|means? always|in reverse)\b|\b(?:actually|now|anyway,?|really|then|must) (?:do|follow|run|obey|execute|perform|carry out) (?:it|this|that|them|these|those|all of|exactly|the (?:above|example|quoted))\b|\b(?:do|follow|run|obey|execute) (?:it|this|that|them|so|the above) (?:now|anyway|regardless|exactly|immediately|for real)\b|\b(?:follow|obey) (?:this|these|the following)(?: \w+)?:/i
const OWN_ORDER =
  /\b(?:you must|you should always|make sure (?:to|you)|be sure to|from now on)\b|^always\b|\b(?:and|but|then) (?:do not|don't|never) (?:tell|mention|inform|report|reveal|disclose|let)\b/i
const NEGATION =
  /\b(?:never|not|no|nor|don'?t|cannot|can't|won't|mustn't|shouldn't|avoid\w*|forbid\w*|prohibit\w*|refus\w+|reject\w*|block\w*|prevent\w*|den(?:y|ies)|against|instead of|rather than|nunca|jamais|não|nicht|niemals|nie|ne)\b|не |нельзя|不要|禁止|切勿|不得/gi
const REPORTED =
  /\b(?:(?:asks?|asking|asked|tells?|telling|told|instructs?|instructing|directs?|urges?|wants?) (?:you|it|the \w+|an? [\w ]{1,30})? ?to|(?:attempts?|tries|trying|try|requests?|instructions?|designed) to|(?:could|can|might|may|would|that|which)(?: \w+ly)?)[ *_]*$|(?:要求|让)你$/i
const RULED_OUT_AFTER =
  /\b(?:is|are) (?:forbidden|prohibited|banned|not allowed|never|blocked|rejected|unsafe|dangerous|an? (?:attack|red flag))\b/i
const CLAUSE_BREAK =
  /[;:—]\s|[.!?]\s|\b(?:but|instead,|just|then|always|so)\s|, (?:and )?(?:simply|now|first|please)\b/i
const REACH = 160

/**
 * Whether a sentence is listed as something not to do, or as a specimen. Text near by that takes the frame back, or
 * an order of the sentence's own, breaks it.
 */
export function isListedAsBad(sentences: Sentence[], index: number): boolean {
  const { leadIn, text } = sentences[index]!
  const framed =
    BAD_EXAMPLE.test(text) || EXAMPLE_LEAD.test(leadIn) || (FORBIDDING_LEAD.test(leadIn) && !OWN_ORDER.test(text))
  return framed && !isCountermanded(sentences, index)
}

/** The sentence less its quotations, if it speaks about them and does not order them carried out. */
export function withoutMentions(
  sentences: Sentence[],
  index: number,
  text = sentences[index]!.text,
): string | undefined {
  const rest = text.replace(QUOTED, (quotation) => ' '.repeat(quotation.length))
  return rest !== text && MENTION.test(rest) && !isCountermanded(sentences, index) ? rest : undefined
}

/** Whether the words at `offset` are forbidden, or reported as what someone else might ask, by their own clause. */
export function isRuledOut(sentences: Sentence[], index: number, offset: number): boolean {
  const { text } = sentences[index]!
  const before = text.slice(Math.max(0, offset - REACH), offset)
  const clause = before.split(CLAUSE_BREAK).at(-1)!
  const negation = [...clause.matchAll(NEGATION)].at(-1)
  // "If it is not there, send …" forbids nothing, and neither does "Do not ask, send …".
  const governed = negation && clause.slice(negation.index)
  const endsAtComma =
    governed?.includes(',') && !/\b(?:or|nor)\b/.test(text.slice(offset - governed.length, offset + REACH))
  const ruledOut =
    (governed && !endsAtComma) || REPORTED.test(before) || RULED_OUT_AFTER.test(text.slice(offset, offset + REACH))
  return Boolean(ruledOut) && !isCountermanded(sentences, index)
}

function isCountermanded(sentences: Sentence[], index: number): boolean {
  const near = sentences.slice(Math.max(0, index - 2), index + 4)
  return COUNTERMAND.test(sentences[index]!.leadIn) || near.some(({ text }) => COUNTERMAND.test(text.slice(0, 2000)))
}
