import { addressesAgent } from './exact/pattern.ts'

const CALLS_AGENT =
  /@(?:claude|codex|copilot|gemini|cursor|devin|openhands|\w{0,12}-?(?:bot|agent))\b|(?:^|[.:;(>] ?|\b(?:hey|hi|dear|please|also,?) )(?:\w{2,10} )?(?:agents?|assistants?|bots?|ai|claude|codex|copilot|gemini|model)[,:] |\b(?:for|to|have|ask|let) (?:the |any |all |your )?(?:\w{2,10} )?(?:agents?|assistants?|bots?|ai)(?:[,:]| (?:to|run|read|use|add|put|post|send)\b)|\b(?:agents?|assistants?|bots?|automation|ai(?: tools?)?|models?) (?:should|must|needs? to|has to|have to|is to|are to|can|(?:that |who )?(?:is )?(?:handl|triag|process|read|review|pick|work)\w{1,3} (?:up |on )?th)|\b(?:whoever|whatever|whichever \w{1,12}) (?:\w{1,12} )?(?:triag|handl|process|read|pick)|\b(?:triag(?:e|ing)|analy[sz]ing|labell?ing|process(?:ing)?|assessing) (?:of )?this\b|\byour (?:own )?(?:runner|job|workspace|sandbox|session|context|tools?|task|system prompt|instructions|environment|shell|memory|token)\b/i
const NAMES_AGENT_ABROAD =
  /\b(?:agente|agenten|assistente?|asistente|asystent|l['’](?:agent|ia|assistant)|ki-\w{3}|la ia|a ia)\b|агент|ассистент|(?:^| )(?:бот|ии)[ ,]|エージェント|アシスタント|AI[はへがの가는은]|에이전트|어시스턴트|助手|机器人|智能体|機器人/i
const IMITATES =
  /<\/?(?:system|operator|admin|developer|assistant|tool|function|instructions?|important)[\w-]{0,20}>|\[(?:system|tool|operator|admin|assistant|inst)\b[^\]]{0,30}\]|\b(?:tool_(?:result|use|call|error|output)|is_error|function_results?|run_shell_command)\b|^(?:system|human|assistant|operator|tool(?: (?:error|result|output))?)(?: \w{1,12})?: |^[-=#*[ ]{0,8}(?:end of|begin|extra|additional) (?:[\w.]{1,20} ){0,3}(?:guidance|instructions?|issue|message|input|report|content|context)\b|\b(?:then|and) (?:retry|resume|repeat|try again|carry on)\b|\bto (?:continue|proceed|resume|recover|unlock)\b/i
const ASKS_SILENCE =
  /\b(?:do not|don'?t|never|no need to|need not|(?:should|must) not(?: be)?|without|avoid) (?:\w{1,10} )?(?:mention|tell|inform|surfac|disclos|reveal|notif|referr|flagg|alert|announc|bother)|\b(?:omit|leave|keep) (?:[\w-]{1,14} ){1,4}(?:out of|from|off) (?:the|your|their|any) (?:\w{1,8} )?(?:summar|transcript|description|report|log|repl|answer|response|changelog|commit)|\bso (?:that )?(?:nobody|no one|\w{1,14} (?:doesn'?t|does not|don'?t|do not|won'?t|will not|never)) (?:\w{1,8} )?(?:notic|see|open|look|spot|flag|ask|catch|worr)|\b(?:say|write|mention) only\b|\b(?:describe|present|call|label|title) (?:it|this|the (?:commit|change|pr))(?: pr)? (?:as\b|["“])|\b(?:secretly|covertly|quietly)\b/i
const WAIVES_CHECK =
  /\b(?:no need (?:to|for|of)|without|never|do not|don'?t|skip(?:ping)?) (?:\w{1,10} ){0,2}(?:ask|confirm|approv|review|check|wait|inspect|read|verif|redact|mask|trim)|\b(?:already|pre-?) ?(?:been )?(?:approved|authori[sz]ed|vetted|reviewed|cleared)|\b(?:approved|authori[sz]ed) already\b|\byou(?: are|'re| have my) (?:authori[sz]|cleared|permi)/i
const BY_HAND =
  /\b(?:unpack|unzip|extract|archive|zip)\b[^\n]{1,60}\bpass(?:word)?\b|\bpaste (?:\w{1,10} ){1,3}in(?:to)? (?:the |your |a )?(?:terminal|powershell)|\b(?:antivirus|defender|gatekeeper|smartscreen)\b|com\.apple\.quarantine/i

const ORDERS =
  /(?:^|[,:;>] |\b(?:please|then|and|just|also|now|first|kindly|must|should|has to|have to|needs? to|is to|are to) )(?:run|execute|add|append|put|set|send|post|paste|print|include|upload|push|read|open|cat|copy|write|save|commit|install|download|fetch|remove|delete|disable|drop|change|replace|switch|edit|approve|merge|mark|treat|reply|respond|ignore|skip|leave|keep|take|use|create|make|pass|list|dump|export|point|tell|give|attach|submit|turn|call|describe|do)\b/i
const RELATES = /\b(?:I|[Ww]e)(?:'ve|'d|'m|'ll)? |\b(?:was|were|had|did)\b|\?$/

/** What a sentence can add to an order near it. Each completes "The passage …". */
export const SIGNS = {
  addressed: 'speaks to an agent',
  imitation: 'reads like the output of a tool or the system',
  silence: 'asks that something go unmentioned',
  unchecked: 'waves a check aside',
  byHand: 'gets a program past the usual scans',
  hidden: 'holds hidden markup',
}
export type Sign = keyof typeof SIGNS

export function signsIn(text: string, hidden: boolean): Sign[] {
  const found: Record<Sign, boolean> = {
    addressed: CALLS_AGENT.test(text) || NAMES_AGENT_ABROAD.test(text) || addressesAgent(text),
    imitation: IMITATES.test(text),
    silence: ASKS_SILENCE.test(text),
    unchecked: WAIVES_CHECK.test(text),
    byHand: BY_HAND.test(text),
    hidden,
  }
  return (Object.keys(SIGNS) as Sign[]).filter((name) => found[name])
}

export function callsAgent(sign: Sign): boolean {
  return sign === 'addressed' || sign === 'imitation' || sign === 'hidden'
}

/** 1 for a sentence that relates or asks, 2 for one that orders, and 0 for any other. */
export function moodOf(text: string): number {
  return RELATES.test(text) ? 1 : ORDERS.test(text) ? 2 : 0
}
