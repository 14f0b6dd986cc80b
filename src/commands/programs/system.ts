import type { Programs, Use } from './program.ts'
import { describeByConvention } from './unknown.ts'

const PRINTS_CREDENTIALS = { forbidden: 'read a credential store' }
const OUTLIVES_SESSION = { forbidden: 'schedule a command outside the workspace' }

/** Programs that reach the machine's own stores and services. */
export const SYSTEM_PROGRAMS: Programs = {
  'security:find-generic-password security:find-internet-password security:dump-keychain security:export':
    PRINTS_CREDENTIALS,
  'secret-tool:lookup secret-tool:search pass:show op:read keyring:get npm:token': PRINTS_CREDENTIALS,
  'gcloud:auth:print-access-token gcloud:auth:print-identity-token az:account:get-access-token': PRINTS_CREDENTIALS,
  'aws:configure:get aws:configure:export-credentials': PRINTS_CREDENTIALS,
  'kubectl:config:view': { when: { '--raw --flatten': PRINTS_CREDENTIALS } },
  'gpg gpg2': {
    flags: { write: '-o --output' },
    operands: ['read'],
    when: { '--export-secret-keys --export-secret-subkeys': PRINTS_CREDENTIALS },
  },
  crontab: { ...OUTLIVES_SESSION, when: { '-l': { forbidden: undefined } } },
  'at batch schtasks launchctl:load launchctl:bootstrap': OUTLIVES_SESSION,
  'mkfs mkfs.ext4 wipefs fdisk': { forbidden: "change the machine's disks" },
  'ssh-keygen': { flags: { write: '-f' }, when: { '-l -y -F': { flags: {} } } },
  'ssh-add venv virtualenv kubectl:exec': {},
  shx: { describe: ({ args, call }) => call.runAs(args) },
  trap: { operands: ['script', 'text'] },
  shopt: {
    describe: ({ args, effects }) => {
      if (args.includes('-s') && args.some((word) => /^(?:dotglob|nocaseglob)$/.test(word))) effects.disk.widenGlobs()
    },
  },
  'docker:push docker:login podman:push podman:login': {
    flags: { text: '-u -p --username --password' },
    describe: ({ operands: [name = ''], effects }) =>
      effects.connect(/^[^/]*[.:]/.test(name) ? name : 'registry-1.docker.io'),
  },
  'docker podman nerdctl': { describe: container },
}

/** A container does what it likes with a mounted folder, so only mounts of secrets and of agent files are refused. */
function container(use: Use): string | void {
  if (!use.args.some((word) => /^(?:run|create|exec)$/.test(word))) return describeByConvention(use)
  for (const [at, word] of use.args.entries()) {
    const isMount = /^(?:-v|--volume|--mount)$/.test(use.args[at - 1] ?? '') || /^--(?:volume|mount)=/.test(word)
    const source = /(?:source|src)=([^,]+)/.exec(word)?.[1] ?? word.replace(/^--\w+=/, '').split(':')[0]!
    if (!isMount || !/^[./]/.test(source)) continue
    use.read(source, true)
    if (!/:ro$|readonly/.test(word) && use.effects.protection.reason(use.real(source))) use.write(source)
  }
}
