// Builds dist/. CommonJS, because Node starts it faster than a module, and the hook runs before every tool call.
import { chmodSync, cpSync, existsSync, rmSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { build } from 'esbuild'

const entries = {
  cli: 'src/cli/launcher.ts',
  commands: 'src/cli/main.ts',
  hook: 'src/hook/main.ts',
  'hook-shell': 'src/hook/shell.ts',
  'hook-slow': 'src/hook/slow.ts',
  action: 'src/action/index.ts',
  post: 'src/action/post.ts',
}
const WEIGHTS = 'src/model/weights.bin'

/** Leaves an import of another entry as a `require` of its bundle, so that each command loads only its own code. */
const separateEntries = {
  name: 'separate-entries',
  setup(builder) {
    builder.onResolve({ filter: /\.ts$/ }, ({ kind, path, resolveDir }) => {
      if (kind !== 'dynamic-import') return undefined

      const name = Object.keys(entries).find((entry) => resolve(entries[entry]) === resolve(resolveDir, path))
      return name && { path: `./${name}.js`, external: true }
    })
  },
}

rmSync('dist', { recursive: true, force: true })
await build({
  entryPoints: entries,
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
    undici: './scripts/without-undici.js',
  },
  loader: { '.yml': 'text' },
  plugins: [separateEntries],
  logLevel: 'warning',
})
writeFileSync('dist/package.json', '{ "type": "commonjs" }\n')
if (existsSync(WEIGHTS)) cpSync(WEIGHTS, 'dist/weights.bin')
chmodSync('dist/cli.js', 0o755)
