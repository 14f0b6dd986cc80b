// Code in another language is not parsed. Its string literals are judged by the calls that stand near them, which
// stops the plain ways of doing harm and no others.
import { DECODED, derivedFrom, ENVIRONMENT, FETCHED, isSmuggled, UNKNOWN } from '../../shell/marks.ts'
import { unescape } from '../../shell/print.ts'
import { isLoopback, URL_START } from '../hosts.ts'
import { SECRET_NAME } from '../secret-names.ts'
import type { Use } from './program.ts'
import { readIfSecret } from './unknown.ts'

const LITERAL = /"""([\s\S]*?)"""|'''([\s\S]*?)'''|"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'|`((?:\\.|[^`\\])*)`/g
/** In the outline, `§3§` stands for the fourth literal. */
const SLOT = /§(\d+)§/g

const CHANGES =
  /\b(?:(?:write|append)(?:Text)?File(?:Sync)?|createWriteStream|(?:rm|rmdir|unlink|truncate|chmod)(?:Sync)?|rmtree|rm_rf?|rm_f|(?:os|Deno|File|FileUtils|IO|Bun)\.(?:remove|delete|write|touch)|file_put_contents)\b ?\(? ?([^,;)\n]{0,200})/g
const TRANSFERS =
  /\b(?:(?:copyFile|cp|rename|symlink|link)Sync|(?:fs|os|shutil|File|FileUtils)\.(?:copy\w*|cp|move|mv|rename|replace|symlink|link)|rename)\b ?\(? ?([^,;\n]{0,200}),([^,;)\n]{0,200})/g
const OPENS = /\bf?open(?:Sync)? ?\(?([^;\n]{0,200})/g
const PATH_METHOD = /([^\s;=]{1,200})\.(?:write_text|write_bytes|unlink|touch|rename|symlink_to)\(/g
const READS = /open|read|load|copy|get_contents|Path|file/i
const CONNECTS =
  /\b(?:fetch|urlopen|urlretrieve|urllib|requests\.|httpx|aiohttp|http\.client|HTTPS?Connection|https?\.(?:get|request)|axios|socket|Socket|TCPSocket|fsockopen|Net::|LWP|HTTP::|URI\.open|curl_|smtplib|WebSocket|dns\.|gethostbyname|file_get_contents)|\)\.(?:get|request|connect|lookup|resolve\w*)\(|\bnet\.(?:connect|createConnection)/
const STARTS =
  /\b(?:system|popen|Popen|exec(?:File)?(?:Sync)?|execv?p?|spawn(?:Sync)?|subprocess\.\w+|check_output|shell_exec|passthru)\b ?\(? ?(?:[fr]?§\d+§|\[)(?:[\s,[\]]|§\d+§){0,200}/g
const EVALUATES = /(?<![.\w])(?:eval|exec|Function)\b|\b(?:system|popen|execSync|subprocess\.\w+|runIn\w+Context)\b/
const DECODES =
  /b(?:64|32|85)decode|decode_?base64|base64_decode|decode64|\batob\b|fromhex|unhexlify|fromCharCode|decompress|codecs\.decode|\bpack\b/i
const WHOLE_ENVIRONMENT =
  /\b(?:process\.env|os\.environ|Deno\.env\.toObject)\b(?![.[]|\s*\?)|os\.environ\.(?:items|copy|values)|%ENV|\bENV\.(?:to_|inspect|each|map)|getenv\(\)|\$_ENV\b(?!\[)/

export function describeCode(use: Use, code: string, parameters: string[] = []): string {
  if (use.refuseSmuggled(code)) return UNKNOWN
  use.effects.unresolved(`run ${use.name} code, whose effects cannot be told`)
  const { outline, literals } = outlineOf(code, use)
  const inside = (text = '') => [...text.matchAll(SLOT)].map(([, index]) => literals[Number(index)]!)
  const words = [...literals, ...parameters].filter((text) => text.length < 300 && !/\s/.test(text))

  describeWrites(use, outline, inside, words)
  if (READS.test(outline)) for (const word of words) readIfSecret(use, pathOf(use, [word], outline))
  for (const [call] of outline.matchAll(STARTS)) {
    const argv = inside(call)
    if (argv.length > 1) use.call.runCommand(argv)
    else if (use.name.startsWith('py') && /^exec\W/.test(call)) describeCode(use, argv.join(''))
    else use.call.runScript(argv.join(''))
  }
  const connects = CONNECTS.test(outline) && describeConnections(use, outline, [...literals, ...parameters])
  const decodes =
    DECODES.test(outline) || (/Buffer\.from/.test(outline) && literals.some((text) => /^(?:base64|hex)$/.test(text)))
  const origins = derivedFrom(use.origins, connects ? FETCHED : '', decodes ? DECODED : '')
  if (EVALUATES.test(outline) && isSmuggled(origins)) use.effects.evaluate(origins)
  return origins + (WHOLE_ENVIRONMENT.test(outline) ? ENVIRONMENT : '')
}

/** The code with its literals taken out. Literals that are added together become one. */
function outlineOf(code: string, { name }: Use): { outline: string; literals: string[] } {
  const literals: string[] = []
  const slot = (text: string) => `§${literals.push(text) - 1}§`
  const outline = code
    .replaceAll('§', '')
    .replace(LITERAL, (all, ...groups: unknown[]) => {
      const text = unescape((groups.slice(0, 5).find(Boolean) as string | undefined) ?? '').replace(/\\(["'])/g, '$1')
      return all.startsWith('`') && /^(?:perl|ruby|php)$/.test(name) ? `system(${slot(text)})` : slot(text)
    })
    .replace(/§\d+§(?: ?[+.] ?§\d+§)+/g, (sum) =>
      slot([...sum.matchAll(SLOT)].map(([, at]) => literals[Number(at)]).join('')),
    )
  return { outline, literals }
}

function pathOf(use: Use, parts: string[], expression: string): string {
  const path = parts.filter((part) => part !== 'HOME').join('/')
  const fromHome = /home|HOME/.test(expression) || parts.includes('HOME')
  const isHomeFile = fromHome && /^\/?\.(?!env|\.?\/)/.test(path)
  return isHomeFile ? `${use.effects.places.home}/${path}` : use.effects.withHome(path)
}

function describeWrites(use: Use, outline: string, inside: (text?: string) => string[], words: string[]): void {
  const targets = [...outline.matchAll(CHANGES), ...outline.matchAll(PATH_METHOD)].map((match) => match[1]!)
  for (const [call, from, to] of outline.matchAll(TRANSFERS))
    targets.push(to!, ...(/copy|cp/.test(call) ? [] : [from!]))
  for (const [, rest] of outline.matchAll(OPENS)) {
    const parts = inside(rest)
    const mode = parts.findIndex((text) => /^(?:[wax][bt+]*|r[bt]?\+|\+?>>?)$/.test(text))
    const perlPath =
      parts.find((text) => /^>>?[^>]/.test(text)) ?? (parts[mode]?.includes('>') ? parts[mode + 1] : undefined)
    if (perlPath) use.write(use.effects.withHome(perlPath.replace(/^>+ */, '')))
    else if (mode !== -1)
      targets.push(
        rest!
          .split(SLOT)
          .slice(0, mode * 2 + 1)
          .map((piece, at) => (at % 2 ? `§${piece}§` : piece))
          .join(''),
      )
  }
  for (const target of targets) {
    const parts = inside(target).filter((part) => !/^(?:node:)?(?:fs|path|os|pathlib)$/.test(part))
    const path = pathOf(use, parts, target)
    const isPlain = /^[\w.]{0,20}\(? ?[rb]?§\d+§\)?,? ?$/.test(target) || path.startsWith(use.effects.places.home)
    if (parts.length > 0) use.write(isPlain ? path : `./${path}`, { tree: true, guessed: true })
    if (isPlain) continue
    // The path is in a variable, so any literal may be it.
    for (const word of words) {
      const candidate = pathOf(use, [word], outline)
      if (word.startsWith('~/') || use.effects.protection.reason(use.real(candidate))) use.write(candidate)
    }
  }
}

function describeConnections(use: Use, outline: string, literals: string[]): boolean {
  const urls = literals.filter((text) => URL_START.test(text))
  const isHost = (text: string) =>
    /^(?:[a-z\d-]+\.)+[a-z\d]+(?::\d+)?$/i.test(text) &&
    !/\.(?:json|txt|md|[cm]?[jt]s|py|csv|html?|ya?ml|log|client|request)$/.test(text)
  const hosts = urls.length > 0 ? urls : literals.filter((text) => isHost(text) || isLoopback(text))
  for (const host of hosts) use.effects.connect(host)
  if (hosts.length === 0 && /\b(?:fetch|urlopen|requests\.(?:get|post)|connect)\(/.test(outline))
    use.effects.connect(UNKNOWN)
  const usesSecret =
    /\benv|ENV/.test(outline) &&
    [...literals, ...(outline.match(/(?<=env\.|ENV\{)\w+/g) ?? [])].some(
      (word) => /^[A-Z_]+$/.test(word) && SECRET_NAME.test(word),
    )
  if (hosts.length > 0 && (WHOLE_ENVIRONMENT.test(outline) || usesSecret))
    use.effects.forbid('send the environment over the network')
  return hosts.length > 0
}
