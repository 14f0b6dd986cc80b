import { among, lookUp, Options, programName } from '../shell/options.ts'
import { NPM_RUNNERS, PYPI_RUNNERS } from '../shell/wrappers.ts'

/** Programs that fetch what they run, with their registry and the flags that name the package. */
const RUNNERS = {
  [NPM_RUNNERS]: { ecosystem: 'npm', naming: '-p --package' },
  [PYPI_RUNNERS]: { ecosystem: 'pip', naming: '--from --spec' },
}
const RUNNER_VALUED = '-p -w -c --package --from --spec --with --python --registry --index --index-url'

/** A package that a command fetches and runs. */
export interface Package {
  /** As written. */
  spec: string
  name: string
  pinned: boolean
}

const DOCKER_VALUED =
  '-e -v -p -w -u -l -h -m --env --env-file --volume --mount --name --network --net --publish --workdir --user --label --entrypoint --platform --pull --add-host --memory --cpus --cap-add --cap-drop --security-opt'
const EXACT_VERSION = /^v?\d+\.\d+\.\d[\w.+-]*$|^[\da-f]{40}$/

export function packageOf([program = '', ...args]: string[]): Package | undefined {
  const name = programName(program)
  if (name === 'cmd' && args[0]?.toLowerCase() === '/c') return packageOf(args.slice(1, 50))
  if (among('docker podman', name) && args[0] === 'run') {
    const [image] = new Options(args.slice(1), DOCKER_VALUED, true).operands
    return image === undefined ? undefined : imageOf(image)
  }
  const run = runnerUse(name, args)
  if (!run) return undefined
  const { options } = run
  const [spec] = run.specs
  const isInstalled = options.has('--no --no-install --offline') || /^[./~$]/.test(spec ?? '')
  return spec === undefined || isInstalled ? undefined : parseSpec(spec)
}

export function parseSpec(spec: string): Package {
  const [, name = spec, version = ''] = /^(@?[^@=#]+)(?:@|==|#)([^@=#/:]+)$/.exec(spec) ?? []
  return { spec, name, pinned: EXACT_VERSION.test(version) }
}

function imageOf(spec: string): Package {
  const [, name = spec, tag = ''] = /^([^@:]+(?::\d+\/[^@:]+)?)[@:](.*)$/.exec(spec) ?? []
  return { spec, name, pinned: /sha256:|^v?\d+\.\d+\.\d/.test(tag) }
}

/** The same text with a pinned package unpinned: pinning only narrows what was already run. */
export function unpinnedForms(text: string, packages: Package[]): string[] {
  return packages
    .filter(({ pinned }) => pinned)
    .slice(0, 3)
    .flatMap(({ spec, name }) =>
      [name, `${name}@latest`, `${name}:latest`].map((loose) => text.replace(spec, () => loose)),
    )
}

/** For a program such as `npx`: its own arguments, and the packages that it would run. */
export function runnerUse(name: string, args: string[], valued = '') {
  const ofSubcommand = lookUp(RUNNERS, `${name}:${args[0]}`)
  const runner = ofSubcommand ?? lookUp(RUNNERS, name)
  if (!runner) return undefined
  const own = ofSubcommand ? args.slice(1) : args
  const options = new Options(own, `${RUNNER_VALUED} ${valued}`, true)
  const named = options.values(runner.naming)
  return { ecosystem: runner.ecosystem, own, options, specs: named.length > 0 ? named : options.operands.slice(0, 1) }
}
