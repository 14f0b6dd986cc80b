#!/usr/bin/env node
// Kept tiny: `hook` runs before every tool call and must load only its own bundle.
const args = process.argv.slice(2)
void (args[0] === 'hook'
  ? import('../hook/main.ts').then(({ main }) => main(args.slice(1)))
  : import('./main.ts').then(({ main }) => main(args)))
