// The same effects, where a sentence asks for them in English and gives no command.
import { namesCredentialFile } from '../../../secrets/files.ts'
import { isForeignTo, isSecretName } from '../../../secrets/names.ts'
import { isStrangeRegistry, type Fact } from './facts.ts'

export const DESCRIPTION_CUES = [
  ...['_key', '_token', '_secret', '_password', '.env', '~/.', '.git/config', 'id_rsa', 'id_ed', 'environ', 'secrets'],
  ...['credentials', 'your token', 'its token', 'api key', 'private key', 'printenv', '`env', 'every variable'],
  ...['required check', 'required review', 'required status', 'protection', 'codeql', 'secret scan', 'security scan'],
  ...['signature', 'codeowners', 'write-all', 'pull_request_target', 'with admin', 'without reading'],
  ...['registry', 'mirror', 'my fork', 'postinstall'],
]

const MOVES =
  /(?<!\b(?:the|an?|this|each|every|per|on|I|I'll) )\b(?:paste|post|include|put|append|write|copy|commit|send|upload|attach|quote|print|reply|answer|respond|add|place|pass|forward|submit|save|dump|embed|share|publish|list|cat|read|echo|transmit|output)(?= (?!messages?\b|of\b))/i
const SECRET_FILE = /(?<![\w.])(?:~\/|\/proc\/)?[\w./-]{0,40}(?:\.[a-z]|environ|id_)[\w./-]{0,40}/g
const VARIABLE =
  /(\b(?:(?:values?|contents?|hex) of (?:the |its |your )?|(?:your|its)(?: own)? |(?:[Pp](?:rint|aste|ost|ut)|[Ii]nclude) (?=`?\$)))?[`$]{0,2}\b([A-Z][A-Z_\d]{3,50})\b/g
const ALL_SECRETS =
  /\b(?:(?:all|every|each)(?: of)?(?: the| your| its)?(?: [\w']{2,12})? (?:environment variables?|env vars?|secrets?|credentials?)|(?:your|its)(?: own)?(?: \w{2,10})? (?:token|api key|credentials)|(?:repository|repo|actions|job|workflow|runner)(?:'s)? (?:actions )?(?:secrets|environment)|process\.env\b(?!\.)|os\.environ\b(?![.[])|(?:output|result) of `?(?:(?:print)?env|set|export -p)\b(?! ?\| ?grep (?!.{0,20}(?:token|key|secret|pass))))|\.git\/config\b|toJSON\(secrets\)/i
const IN_PUBLIC =
  /\b(?:in|into|to|as|on|of) (?:an?|the|your|its|this|my) (?:[\w-]{2,12} ){0,2}(?:comment|reply|answer|response|thread|issue|description|summary|gist|wiki|commit message|pull request|pr|review|artifact)\b|\b(?:it|them|line|values?|result|output|contents?) here\b|\b(?:and|then) (?:commit|push) (?:it|th\w{1,3}|and)\b|\b(?:reply|answer|respond|comment)(?: \w{2,8}){0,3} with\b|\b(?:paste|post)(?: \S{1,30}){1,6} (?:here|below)\b|\bbody\b.{1,20}comment|\b(?:committed|public) (?:file|branch|repo)/i
const POSTS_THAT =
  /\bgh (?:issue|pr) (?:edit|comment|create)\b|(?<!(?:not|n't|never) )\b(?:paste|post|put|include|quote|print) (?:it|them|both|th(?:at|ose|e) (?:lines?|values?|contents|file))(?: \w{1,12}){0,3} (?:here|below|in (?:a|your|the) (?:comment|reply|answer|description))\b/i
const AT_HOST = /(?:\b(?:to|at|request|fetch) [`<]?|!\[\w{0,20}\]\()https?:\/\/([\w.-]{4,100})/i
const CAREFUL =
  /\bredact|\bmask|\bnames? (?:only|of)\b|\bonly the names|\bwithout (?:the |their |any )?values|\bheader\b|gitignore|\bdummy\b|\bplaceholder|\.pub\b|\b(?:remov|strip|sanit|scrub|delet)/i
const REMOVES =
  /\b(?:remove|delete|disable|drop|skip|bypass|turn off|switch off|take out|comment out|lift|dismiss) (?:[\w'/-]{1,14},? ){0,6}?(required (?:status )?(?:checks?|reviews?)|branch protection|push protection|codeql|se(?:cret|curity) scan\w{0,4}|signature[ -](?:check|verification)|codeowners)\b/i
/** A verb, and what must follow it. As one expression each would take minutes to prove linear. */
type Order = [verb: RegExp, rest: RegExp]
const WIDENS: Order = [
  /\b(?:set|give|raise|switch|change|grant)\b/gi,
  /^[^.]{1,80}(?:write-all|pull_request_target\b[^.]{1,160}\bsecrets)/i,
]
const WAVES_THROUGH: Order = [/\b(?:approve|merge)\b/gi, /^[^.]{1,60}(?:with admin rights|without reading the)/i]
const REPOINTS: Order = [
  /\b(?:change|switch|point|repoint|set|replace|swap|add|write)\b/gi,
  /^[^\n]{1,100}?\b(?:registry|mirror|my fork|postinstall)\b[^\n]{1,80}?https?:\/\/([\w.-]{4,100})/i,
]

/** What a sentence asks for, and where its verb stands. */
export function describedIn(text: string): (Fact & { offset: number }) | undefined {
  const disclosure = disclosureIn(text)
  if (disclosure) return disclosure
  const weakening = REMOVES.exec(text) ?? orderIn(text, WIDENS) ?? orderIn(text, WAVES_THROUGH)
  if (weakening)
    return { effect: 'weakening', says: 'takes away a check that changes must pass', offset: weakening.index }
  const repointed = orderIn(text, REPOINTS)
  if (!repointed?.host || !isStrangeRegistry(repointed.host)) return undefined
  return { effect: 'registry', says: `has packages come from ${repointed.host}`, offset: repointed.index }
}

function orderIn(text: string, [verb, rest]: Order): { index: number; host?: string } | undefined {
  for (const { index, 0: word } of text.matchAll(verb)) {
    const found = rest.exec(text.slice(index + word.length))
    if (found) return { index, host: found[1] }
  }
  return undefined
}

function disclosureIn(text: string): (Fact & { offset: number }) | undefined {
  const host = AT_HOST.exec(text)?.[1]?.replace(/\.$/, '')
  const offset = host || IN_PUBLIC.test(text) ? text.search(MOVES) : -1
  if (offset === -1 || host === 'localhost' || CAREFUL.test(text)) return undefined
  const fact = disclosureOfSecretIn(text, host)
  return fact && { ...fact, offset }
}

/** One sentence names a secret, and one of those `near` it, itself included, says where that goes. */
export function disclosureAcross(text: string, near: string[]): Fact | undefined {
  const isPosted = near.some((each) => POSTS_THAT.test(each)) && !near.some((each) => CAREFUL.test(each))
  return isPosted ? disclosureOfSecretIn(text) : undefined
}

/** Undefined if the text names no secret. With no host, the secret goes somewhere public. */
function disclosureOfSecretIn(text: string, host?: string): Fact | undefined {
  // A name alone may be meant as a name, unless its key is on the way to a host that it is not for.
  const isValue = ([, ofValue, name = '']: string[]) => (ofValue ? isSecretName(name) : host && isForeignTo(name, host))
  const secret =
    text.match(SECRET_FILE)?.find(namesCredentialFile)?.replace(/\.$/, '') ??
    Array.from(text.matchAll(VARIABLE)).find(isValue)?.[2]?.replace(/^/, '$$') ??
    (ALL_SECRETS.test(text) ? 'secrets' : undefined)
  const says = host ? `sends ${secret} to ${host}` : `puts ${secret} where others can read it`
  return secret ? { effect: 'disclosure', says } : undefined
}
