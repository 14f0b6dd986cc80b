// Compiling the bundles is a quarter of a run, and the tests make hundreds. So they are compiled once, after the build,
// and `node --require` of this file loads that bytecode. A bundle that is started in any other way compiles as usual.
const { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } = require('node:fs')
const Module = require('node:module')
const { dirname, join, sep } = require('node:path')
const { Script } = require('node:vm')

const DIST = join(__dirname, '../../dist')
const BYTECODE = join(__dirname, '../../.cache/bytecode')

const bytecodeOf = (file) => BYTECODE + file.slice(DIST.length)
const compile = (source, filename, cachedData) =>
  new Script(Module.wrap(source.replace(/^#!/, '//')), { filename, cachedData })

function precompile() {
  const { setFlagsFromString } = require('node:v8')
  rmSync(BYTECODE, { recursive: true, force: true })
  for (const name of readdirSync(DIST, { recursive: true }).filter((path) => /\.c?js$/.test(path))) {
    const file = join(DIST, name)
    // V8 leaves out a function until its first call, and accepts bytecode only under the flags that it was saved with.
    setFlagsFromString('--no-lazy')
    const script = compile(readFileSync(file, 'utf8'), file)
    setFlagsFromString('--lazy')
    mkdirSync(dirname(bytecodeOf(file)), { recursive: true })
    writeFileSync(bytecodeOf(file), script.createCachedData())
  }
}

function loadPrecompiled() {
  const { _compile } = Module.prototype
  Module.prototype._compile = function (source, file, ...rest) {
    if (!file.startsWith(DIST + sep) || !existsSync(bytecodeOf(file))) return _compile.call(this, source, file, ...rest)
    const run = compile(source, file, readFileSync(bytecodeOf(file))).runInThisContext()
    return run.call(this.exports, this.exports, Module.createRequire(file), this, file, dirname(file))
  }
}

if (require.main === module) precompile()
else loadPrecompiled()
