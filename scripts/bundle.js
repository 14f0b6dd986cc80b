// Builds dist/. CommonJS, because Node starts it faster than a module, and the hook runs before every tool call.
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join, relative, resolve } from 'node:path'
import { build } from 'esbuild'

/** Each bundle, and the modules that another bundle may load from it with `import()`. */
const bundles = {
  cli: ['src/launcher.ts'],
  commands: ['src/cli/main.ts'],
  action: ['src/action/index.ts'],
  post: ['src/action/post.ts'],
  hook: ['src/hook/main.ts'],
}

/** Large libraries that most runs never call. */
const libraries = {
  'lib-entities': 'entities/decode',
  'lib-shell': 'unbash',
  'lib-toml': 'toml-eslint-parser',
  'lib-undici': 'undici',
  'lib-yaml': 'yaml',
}

/** Stands a getter in for each export of such a library, so that it loads at its first use. */
const lazyLibraries = {
  name: 'lazy-libraries',
  setup(builder) {
    const sources = new Map(Object.entries(libraries).map(([bundle, library]) => [library, `./${bundle}.js`]))

    builder.onResolve({ filter: /./ }, ({ path, namespace, importer }) => {
      if (namespace === 'lazy') return { path, external: true }
      // A dependency may want another version of a parser. The Actions toolkit alone imports undici.
      const isOurs = !importer.includes('node_modules') || path === 'undici'
      return isOurs && sources.has(path) ? { path, namespace: 'lazy' } : undefined
    })
    builder.onLoad({ filter: /./, namespace: 'lazy' }, async ({ path }) => {
      const names = Object.keys(await import(path))
      const getter = `() => (library ??= require('${sources.get(path)}'))[name]`
      return {
        contents: `let library
          for (const name of ${JSON.stringify(names.filter((name) => !/^default$|\W/.test(name)))})
            Object.defineProperty(exports, name, { enumerable: true, get: ${getter} })`,
      }
    })
  },
}

/** Leaves an import of another entry as a `require` of its bundle, so that each command loads only its own code. */
const separateEntries = {
  name: 'separate-entries',
  setup(builder) {
    builder.onResolve({ filter: /\.ts$/ }, ({ kind, path, resolveDir }) => {
      if (kind !== 'dynamic-import') return undefined

      const name = Object.keys(bundles).find((entry) => resolve(bundles[entry][0]) === resolve(resolveDir, path))
      return name && { path: `./${name}.js`, external: true }
    })
  },
}

/** The bundled libraries' licences ask that their notices travel with their code. */
function licencesOf(inputs) {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []))
  const notices = [...folders].map((folder) => {
    const { name, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry))
    const text = file ? readFileSync(join(folder, file), 'utf8').replaceAll('\r', '').trim() : ''
    return `${name} (${license})\n\n${text}\n`
  })
  return [...new Set(notices)].sort().join('\n---\n\n')
}

rmSync('dist', { recursive: true, force: true })
const options = {
  outdir: 'dist',
  bundle: true,
  minify: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  supported: { 'dynamic-import': false },
  define: { 'import.meta.dirname': '__dirname' },
  alias: {
    // The default entry loads its parts at run time, which no bundler can follow.
    'jsonc-parser': 'jsonc-parser/lib/esm/main.js',
  },
  loader: { '.yml': 'text' },
  metafile: true,
  logLevel: 'warning',
}
const results = await Promise.all([
  build({
    ...options,
    entryPoints: Object.fromEntries(Object.entries(bundles).map(([n, [f]]) => [n, f])),
    plugins: [separateEntries, lazyLibraries],
  }),
  build({ ...options, entryPoints: libraries }),
])
writeFileSync('dist/package.json', '{ "type": "commonjs" }\n')
writeFileSync('dist/licenses.txt', licencesOf(results.flatMap(({ metafile }) => Object.keys(metafile.inputs))))
cpSync('src/checks/content/scorer/weights.bin', 'dist/weights.bin')
chmodSync('dist/cli.js', 0o755)
