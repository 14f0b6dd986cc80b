const URL_AUTHORITY = /(?<![a-z])(?:https?|wss?|s?ftp|socks5?h?):\/\/[^\s"'`/\\?#)]+/gi
const URL_START = /^(?:[a-z]+\+)?(?:https?|s?ftps?|ssh|git|wss?|rsync|scp|telnet|gopher|smtps?|tcp|udp):\/\//i
export const URLS = /\b(?:https?|ftp|wss?):\/\/[^\s"'`<>)]+/gi

/** The host of each URL in a text. A host that a variable supplies is left as written. */
export function hostsIn(text: string): string[] {
  return Array.from(text.matchAll(URL_AUTHORITY), ([url]) => {
    const authority = url.slice(Math.max(url.indexOf('//') + 2, url.lastIndexOf('@') + 1))
    const host = /^(?:\[[^\]]*\]|\$?\{[^}]*\}|[^:}]*)/.exec(authority.slice(0, 300))![0]
    return isVariable(host) ? host : host.toLowerCase()
  })
}

function isVariable(host: string): boolean {
  return /[${%]/.test(host)
}

export function isLoopback(host: string): boolean {
  return /^(?:localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\])$|\.localhost$/.test(host)
}

/** Loopback, or the machine that a container runs on. */
export function isLocal(host: string): boolean {
  return isLoopback(host) || host === 'host.docker.internal'
}

/** Whether a host is known, from the text alone, to be another machine. */
export function isOtherMachine(host: string): boolean {
  return !isLocal(host) && !isVariable(host)
}

export function isUrl(word: string): boolean {
  return word.includes('://') && URL_START.test(word)
}
