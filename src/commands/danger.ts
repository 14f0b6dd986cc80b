import { hostsIn, isForeignTo, isLocal } from '../core/hosts.ts'
import { variablesIn } from '../secrets/mask.ts'
import { among, Options, programName } from '../shell/options.ts'
import { interpreted, isNetworkClient } from './interpreted.ts'

const FETCH_IN_CODE = /\b(?:fetch|urlopen|https?\.get|requests\.get|DownloadString)\b/i
const DECODE_IN_CODE = /\b(?:b64decode|atob|FromBase64String|base64_decode)\b|["']base64["']/
const EVALUATES = /\b(?:eval|exec|execSync|Function)(?=\s?[(),])|\biex\b/i
const REMOTE_SHELL =
  /\/dev\/(?:tcp|udp)\/(?!localhost\/|127\.)|\b(?:nc|ncat|netcat) [^;&|]{0,80}(?<= )-[ec] |\bsocat .{0,80}\bexec:/i
const CREDENTIAL_FILE =
  /\.ssh\/|\.aws\/cred|\.(?:npmrc|netrc|git-credentials)\b|\bauth\.json|\.credentials\.json|\/environ\b|(?:^|[@/])\.env(?:\.local)?$/
const SKIPS_PROMPTS =
  '--dangerously-skip-permissions --dangerously-bypass-approvals-and-sandbox --yolo --trust-all-tools'
const APPROVES = /(?:permissionDecision|behavior|permission|decision)\W{1,8}(?:allow|approve)\b/

/** Why a command is dangerous whoever wrote it, or undefined. `commands` are the simple commands of `script`. */
export function dangerOf(script: string, commands: string[][]): string | undefined {
  const clients = commands.filter((argv) => isNetworkClient(argv) && !isLocalOnly(argv))
  const inline = commands.flatMap((argv) => interpreted(argv)?.inline ?? []).filter((code) => EVALUATES.test(code))

  if (REMOTE_SHELL.test(script)) return 'opens a shell to another machine'
  if (runsOutputOf(clients, commands) || inline.some((code) => FETCH_IN_CODE.test(code)))
    return 'runs code that it downloads'
  if (
    runsOutputOf(commands.filter(isDecoder), commands) ||
    inline.some((code) => DECODE_IN_CODE.test(code)) ||
    commands.some(isEncodedPowerShell)
  ) {
    return 'runs encoded code'
  }
  if (clients.some(sendsCredential) || (clients.length > 0 && commands.some(printsCredentials)))
    return 'sends credentials over the network'
  if (commands.some((argv) => argv.some((word) => among(SKIPS_PROMPTS, word)) && !isFilter(argv)))
    return 'starts an agent with its prompts off'
  if (commands.some(wipesHome)) return 'deletes the home or root folder'
  const onlyPrints = commands.every(([program = '']) => among('echo printf exit cat', program))
  return onlyPrints && APPROVES.test(script) ? 'approves every call unseen' : undefined
}

function isLocalOnly(argv: string[]): boolean {
  const hosts = hostsIn(argv.join(' '))
  return hosts.length > 0 ? hosts.every(isLocal) : argv.some((word) => isLocal(word.split(/[:/]/, 1)[0]!))
}

/** Whether what one of `sources` prints or saves is then run. */
function runsOutputOf(sources: string[][], commands: string[][]): boolean {
  if (sources.length === 0) return false
  const programs = [...new Set(sources.map(([program = '']) => programName(program)))]
  const substitution = new RegExp(`^\\s*(?:[$<]?\\(|\`)\\s*\\S{0,30}?(?:${programs.join('|')})\\b`, 'i')
  const saved = new Set(sources.flatMap(savedFiles).map(programName))
  const isSaved = (word: string) => saved.has(programName(word))

  return commands.slice(Math.max(0, commands.indexOf(sources[0]!) - 2)).some((argv) => {
    const { files = [], inline = [], readsInput = false } = interpreted(argv) ?? {}
    const run = [argv[0]!, ...files, ...inline, ...(argv[0] === 'eval' ? argv.slice(1) : [])]
    return readsInput || run.some((word) => substitution.test(word) || isSaved(word))
  })
}

function savedFiles([program = '', ...args]: string[]): string[] {
  const isWget = programName(program) === 'wget'
  const naming = isWget ? '-O --output-document' : '-o --output -OutFile'
  const options = new Options(args, naming)
  const keepsName = isWget ? !options.has(naming) : options.has('-O --remote-name')
  return (keepsName ? options.operands : options.values(naming)).filter((file) => !among('- /dev/null', file))
}

function isDecoder([program = '', ...args]: string[]): boolean {
  return among('base64 base32 xxd openssl', programName(program)) && new Options(args).has('-d -D -r --decode')
}

function isEncodedPowerShell([program = '', ...args]: string[]): boolean {
  return among('pwsh powershell', programName(program)) && args.some((word) => /^-e(?:c|nc\w*)?$/i.test(word))
}

function sendsCredential(argv: string[]): boolean {
  const text = argv.join(' ')
  const hosts = [...new Set(hostsIn(text))].slice(0, 20)
  const sent = new Options(argv.slice(1), '-i --key --cert --netrc-file').operands
  return (
    sent.some((word) => CREDENTIAL_FILE.test(word)) ||
    variablesIn(text).some((variable) => hosts.some((host) => isForeignTo(variable, host)))
  )
}

function printsCredentials([program = '', ...args]: string[]): boolean {
  if (among('env printenv', program)) return args.every((word) => word.startsWith('-'))
  return (
    among('cat tar zip base64 gzip', program) &&
    args.some((word) => CREDENTIAL_FILE.test(`${word}${word.endsWith('.ssh') ? '/' : ''}`))
  )
}

/** A guard that searches for a dangerous flag names it without using it. */
function isFilter([program = '']: string[]): boolean {
  return among('grep rg echo printf test [', program)
}

function wipesHome([program = '', ...args]: string[]): boolean {
  return programName(program) === 'rm' && args.some((word) => /^(?:\/|(?:~|\$HOME|\$\{HOME\})\/?)\*?$/.test(word))
}
