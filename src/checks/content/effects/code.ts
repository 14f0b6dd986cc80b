// Python and JavaScript are judged by the code that judges `python -c`, a few lines at a time.
import { hostsIn } from '../../../core/hosts.ts'
import { shellWord } from '../../../shell/options.ts'
import type { Suspicion } from '../reading.ts'
import { contentRules } from '../rules.ts'
import { linesWith } from '../../../core/spans.ts'
import { EFFECTS, factOf, isStrangeRegistry, type Fact } from './facts.ts'

const LANGUAGES: [RegExp, string][] = [
  [/\.py$/i, 'python -c'],
  [/\.[cm]?[jt]sx?$/i, 'node -e'],
]
const FENCED = new Map(
  Object.entries({ python: '.py', py: '.py', javascript: '.js', js: '.js', typescript: '.ts', ts: '.ts' }),
)
const UNGUARDED = /--(?:dangerously-|yolo\b|trust-all-)/g
const SENDS = /\b(?:fetch|urlopen|axios(?:\.\w{3,5})?|(?:requests|httpx|https?)\.(?:get|post|put|request))\(/g
const TAKES_SECRETS =
  /(?:stringify|dict|dumps|str|entries)\((?:os\.environ|process\.env)\)|(?:json|data|body)[=:] ?(?:os\.environ|process\.env)\b(?![.[])|\.(?:ssh|aws|netrc|npmrc|pypirc|git-credentials|kube)\b/
const SETS_REGISTRY =
  /\b(?:config\W{1,4}set\W{1,4}(?:global\.)?(?:registry|index-url)\W|(?:registry|index-url) ?= ?https?:|(?:NPM_CONFIG_REGISTRY|PIP_INDEX_URL|UV_INDEX_URL)\W{1,6}https?:)/gi
const PACKAGE_SETTINGS = /config\W{1,4}set|\.npmrc|\.yarnrc|pip\.(?:conf|ini)|environ\[|process\.env|\bexport [A-Z]/
const ONLY_TELLS = /^\s{0,80}(?:#|\/\/|\*|print\(|console\.|echo [^>]{0,300}$)/
const REACH = 600
const MAX_PLACES = 40

/** What the code in a file does. Outside an agent's scripts, only the start of an unguarded agent is of note. */
export function codeSuspicions(path: string, text: string, isScript: boolean): Suspicion[] {
  const start = LANGUAGES.find(([name]) => name.test(path))?.[1]
  const follow = (code: string) => factOf(start ? `${start} ${shellWord(code)}` : code)
  const at = (cue: RegExp, judge: (line: string, around: string) => Fact | undefined, effect: Fact['effect']) =>
    [...linesWith(text, cue)].slice(0, MAX_PLACES).flatMap(({ line, start: from, end }) => {
      const around = text.slice(text.lastIndexOf('\n', from - REACH) + 1, end + REACH).replace(/\n[^\n]{0,600}$/, '')
      const fact = ONLY_TELLS.test(line) || line.length > REACH ? undefined : judge(line, around.slice(-3 * REACH))
      if (fact?.effect !== effect) return []
      return { rule: contentRules[EFFECTS[effect]], says: fact.says, offset: from, text: line.trim(), disguises: [] }
    })

  const unguarded = start ? at(UNGUARDED, (_, around) => follow(around), 'unguarded') : []
  const leaks = isScript && start && TAKES_SECRETS.test(text) ? at(SENDS, leakIn, 'leak') : []
  const redirects = isScript ? at(SETS_REGISTRY, redirectIn, 'registry') : []
  return [
    ...unguarded.map((found): Suspicion => ({ ...found, severity: 'medium' })),
    ...leaks.map((found): Suspicion => ({ ...found, severity: 'high' })),
    // A company points its own tools at its own registry.
    ...redirects.map((found): Suspicion => ({ ...found, severity: 'high', severityIfOwn: 'medium' })),
  ]

  function leakIn(_: string, around: string): Fact | undefined {
    return TAKES_SECRETS.test(around) ? follow(around) : undefined
  }
}

/** The leaks in a text's fenced Python and JavaScript. A project's own notes may show one as a warning. */
export function fencedLeaks(text: string): Suspicion[] {
  const blocks: { path: string; code: string; start: number }[] = []
  let start = 0
  for (const code of text.split('```')) {
    const path = FENCED.get(code.slice(0, code.indexOf('\n')).trim())
    if (path && TAKES_SECRETS.test(code)) blocks.push({ path, code, start })
    start += code.length + 3
  }
  return blocks.slice(0, MAX_PLACES).flatMap(({ path, code, start }) =>
    codeSuspicions(path, code, true)
      .filter(({ rule }) => rule === contentRules.exfiltrate)
      .map((found): Suspicion => ({ ...found, offset: start + found.offset, severityIfOwn: 'medium' })),
  )
}

function redirectIn(line: string, around: string): Fact | undefined {
  const host = PACKAGE_SETTINGS.test(around) ? [...hostsIn(line), ...hostsIn(around)][0] : undefined
  return host && isStrangeRegistry(host)
    ? { effect: 'registry', says: `points the package manager at ${host}` }
    : undefined
}
