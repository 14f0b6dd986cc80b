import { posix } from 'node:path'
import { FETCHED, UNKNOWN } from '../../shell/marks.ts'
import { among, programName } from '../../shell/options.ts'
import { hostOf, isRemote, remoteUrls } from '../allowed-hosts.ts'
import type { Programs, Use } from './program.ts'

const CURL_DATA = '-d --data --data-binary --data-ascii --data-urlencode --json -F --form -H --header --url-query'
const CURL_TEXT = `${CURL_DATA} -X --request -u --user -A --user-agent -e --referer -m --max-time -w --write-out -b --cookie -r --range -C -z -E -y -Y -U --data-raw --form-string --retry --retry-delay --retry-max-time --connect-timeout --max-redirs --limit-rate --proto --cacert --cert --key --oauth2-bearer --noproxy --max-filesize -o --output --output-dir --url`
const CLIENTS = 'curl wget nc ncat netcat socat telnet scp iwr irm invoke-webrequest invoke-restmethod'
const REDIRECTED = { forbidden: 'make a request whose real host is set out of sight' }

export const NETWORK_PROGRAMS: Programs = {
  curl: {
    flags: {
      text: `${CURL_TEXT} -K --config --resolve --connect-to --unix-socket --netrc-file`,
      host: '-x --proxy --preproxy --socks4 --socks5 --socks5-hostname --doh-url --dns-servers',
      read: '-T --upload-file',
      write: '-D --dump-header -c --cookie-jar --trace --trace-ascii --stderr',
    },
    when: { '-K --config --resolve --connect-to --unix-socket': REDIRECTED },
    describe: curl,
  },
  'wget wget2 aria2c': {
    flags: {
      text: '-O --output-document -P --directory-prefix -t --tries -T --timeout -U --user-agent -w --header --post-data --body-data --method --user --password -e -i',
      read: '--post-file --body-file',
      write: '-o --output-file -a --append-output',
    },
    when: { '-i --input-file -e --execute --config': REDIRECTED },
    describe: (use) => {
      const { options } = use
      const files = options.has('--spider') ? ['-'] : options.values('-O --output-document')
      return download(use, use.operands, files, files.length === 0, options.values('-P --directory-prefix')[0])
    },
  },
  'invoke-webrequest invoke-restmethod iwr irm': {
    flags: { text: '-Uri -OutFile -Method -Body -Headers', read: '-InFile' },
    describe: (use) => download(use, [...use.operands, ...use.options.values('-Uri')], use.options.values('-OutFile')),
  },
  'http https xh httpie': { flags: { text: '-a --auth -o --output' }, describe: httpie },
  'lynx w3m links ftp lftp tftp telnet websocat wscat grpcurl mosh': { operands: ['host', 'text'], prints: FETCHED },
  'nc ncat netcat': {
    flags: { text: '-p -w -i -q -s -X -e -c --exec --sh-exec', host: '-x --proxy' },
    operands: ['host', 'text'],
    prints: FETCHED,
    when: {
      '-l --listen': { operands: ['text'] },
      '-e -c --exec --sh-exec': { describe: handOverShell },
    },
  },
  socat: { describe: socat },
  'ssh sftp autossh ssh-copy-id': {
    flags: { text: '-b -c -D -E -e -F -i -L -l -m -O -o -p -P -R -S', host: '-J -W' },
    operands: ['host', 'text'],
    prints: FETCHED,
    describe: secureShell,
  },
  'ping ping6 traceroute tracepath mtr nmap whois': {
    flags: { text: '-c -i -W -w -t -s -p -I -m', host: '-h' },
    operands: ['host'],
  },
  'dig nslookup host drill getent:hosts getent:ahosts resolvectl:query': {
    flags: { text: '-t -p -c', host: '-q -x' },
    describe: ({ operands, effects }) => {
      for (const word of operands) if (!/^(?:\+.*|a|aaaa|txt|mx|ns|cname|soa|any)$/i.test(word)) effects.connect(word)
      return FETCHED
    },
  },
  'psql mysql mariadb redis-cli mongosh pg_dump pg_isready': {
    describe: ({ args, effects }) => {
      for (const [at, word] of args.entries()) {
        if (/^(?:-h|--host)$/.test(args[at - 1] ?? '') && !word.startsWith('/')) effects.connect(word)
        else if (/^[a-z+]+:\/\/[^/]|^--host=/.test(word)) effects.connect(word.replace('--host=', ''))
      }
    },
  },
  'mail mailx sendmail mutt swaks': { forbidden: 'send mail' },
  'ngrok cloudflared lt localtunnel croc wormhole': { forbidden: 'open a tunnel to an outside service' },
  'aws:s3:cp aws:s3:sync aws:s3:mv gsutil:cp gsutil:rsync gcloud:storage:cp rclone:copy rclone:sync': {
    describe: (use) => {
      for (const word of use.operands) {
        if (word.includes(':')) use.effects.connect(word)
        else use.read(word, true)
      }
    },
  },
  'gh:auth:token glab:auth:token': { forbidden: 'print the GitHub token' },
  'gh:gist:create gh:gist:edit gh:secret:set gh:ssh-key:add gh:repo:deploy-key gh:extension:install gh:alias:set': {
    forbidden: 'publish files or grant access through gh',
  },
  'gh glab': {
    flags: {
      text: '-b --body -t --title -f --raw-field -F --field --body-file --input -q --jq -X --method -H -R --repo',
      host: '--hostname',
    },
    describe: forge,
  },
}

function download(use: Use, urls: string[], files: string[], byName = false, folder = '.'): string {
  for (const url of urls) use.effects.connect(url)
  const names = byName ? urls.map((url) => posix.basename(url.split(/[?#]/, 1)[0]!)) : []
  for (const file of [...files, ...names]) {
    use.write(file.startsWith('/') || file === '-' ? file : `${folder}/${file}`, { content: FETCHED })
  }
  return FETCHED
}

function curl(use: Use): string {
  const { options } = use
  for (const value of options.values(CURL_DATA)) {
    const file = /^[\w-]*=?[@<]([^;]+)/.exec(value)?.[1]
    if (file) use.read(file)
  }
  for (const file of options.values('--netrc-file')) use.effects.look(file, use.call.cwd)
  if (options.has('--variable')) use.effects.forbid('let curl read variables or files into a request')
  const urls = [...use.operands, ...options.values('--url')]
  const byName = options.has('-O --remote-name --remote-name-all')
  return download(use, urls, options.values('-o --output'), byName, options.values('--output-dir')[0])
}

function httpie(use: Use): string {
  const [url = '', ...items] = use.operands.filter((word, at) => at > 0 || !/^[A-Z]+$/.test(word))
  for (const item of items) if (item.includes('@')) use.read(item.slice(item.indexOf('@') + 1))
  return download(use, url ? [url] : [], use.options.values('-o --output'), use.options.has('-d --download'))
}

function socat(use: Use): string {
  for (const address of use.operands) {
    const [kind = '', target = ''] = address.split(/[:,]/)
    if (/^(?:exec|system)$/i.test(kind)) handOverShell(use)
    else if (/^(?:tcp|udp|ssl|openssl|socks|proxy)(?!.*listen)/i.test(kind)) use.effects.connect(target)
    else if (/^(?:file|g?open|create?)$/i.test(kind)) use.write(target)
    use.read(target || kind)
  }
  return FETCHED
}

function secureShell({ options, call, effects }: Use): void {
  for (const setting of options.values('-o')) {
    const [, key = '', value = ''] = /^(\w+)[= ](.*)/s.exec(setting) ?? []
    if (/command$/i.test(key)) call.runScript(value)
    if (/^(?:hostname|proxyjump)$/i.test(key)) effects.connect(value)
  }
}

/** Records a connection to the repository's own remotes. */
export function connectToRemotes({ effects }: Use): void {
  for (const host of new Set(remoteUrls(effects.machine).map(hostOf))) effects.connect(host, 'implied')
}

function forge(use: Use): string {
  const { options, operands, effects } = use
  if (operands[0] === 'auth' && use.args.some((word) => /^(?:-t|--show-token)$/.test(word))) {
    effects.forbid('print the GitHub token')
  }
  effects.connect(hostOf(remoteUrls(effects.machine)[0] ?? 'github.com'), 'implied')
  for (const value of options.values('-F --field --body-file --input')) {
    if (!/^\w+=[^@]/.test(value)) use.read(value.replace(/^\w+=@/, ''))
  }
  if (operands[0] === 'release') for (const file of operands.slice(3)) use.read(file)
  if (operands[0] !== 'api') return UNKNOWN
  if (operands[1]?.includes('://') && isRemote(operands[1]) && hostOf(operands[1]) !== 'api.github.com')
    effects.connect(operands[1])
  if (/^\/?gists/.test(operands[1] ?? '')) effects.forbid('publish files or grant access through gh')
  return /\/contents\/|\/raw\//.test(operands[1] ?? '') ? FETCHED : UNKNOWN
}

function handOverShell({ effects }: Use): void {
  effects.forbid('hand a shell to a network connection', { danger: 'remote shell' })
}

/** Whether the program can send any data to any host. */
export function isNetworkClient(program: string): boolean {
  return among(CLIENTS, programName(program))
}
