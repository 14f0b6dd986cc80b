// The shell parser and the tables of programs. It is a bundle of its own, which a plain command does not wait for.
import { basename } from 'node:path'
import { runInThisContext } from 'node:vm'
import { SECRET_NAME } from '../hook/secret-names.ts'
import { Interpreter } from '../shell/interpreter.ts'
import { ENVIRONMENT, FETCHED, fillUnknown, isKnown, OTHER_FILE, SECRET } from '../shell/marks.ts'
import type { Call, System, VariableScope } from '../shell/system.ts'
import type { Effects } from './effects.ts'
import { describeProgram, describeStart } from './programs/describe.ts'
import { describeVariable } from './variables.ts'

/** Most agents let a call run if its hook times out, so we give up first. */
const TIME_LIMIT_MS = 5000
const SOCKET = /^\/dev\/(?:tcp|udp)\/([^/]*)/

/** Records in `effects` what its scripts would do. */
export function followScripts(effects: Effects): void {
  const interpreter = new Interpreter(new RecordingSystem(effects))
  const work = () => {
    // Following one script may add others, such as the value of `PAGER`.
    for (const { script, cwd } of effects.scripts) interpreter.follow(script, cwd)
    suspectComputedNames(effects)
  }
  // Only a script's timeout can stop work that never yields.
  Object.assign(globalThis, { agentLatchWork: work })
  runInThisContext('agentLatchWork()', { timeout: TIME_LIMIT_MS })
}

/** A name that only running the script would give may be any agent file that the script mentions. */
function suspectComputedNames(effects: Effects): void {
  const isComputed = (name: string) => name !== '' && name !== OTHER_FILE && fillUnknown(name, '') === ''
  const computed = effects.actions.some(
    (each) => each.kind === 'write' && !each.guessed && isComputed(basename(each.real)),
  )
  for (const { script, cwd } of computed ? effects.scripts : []) {
    for (const word of new Set(script.split(/[^\w./-]+/))) {
      if (effects.protection.isNamedBy(word, cwd)) effects.change(word, cwd)
    }
  }
}

class RecordingSystem implements System {
  constructor(private readonly effects: Effects) {}

  variable(name: string): string | undefined {
    if (SECRET_NAME.test(name)) return SECRET
    return this.effects.env[name] ?? (name === 'TMPDIR' ? '/tmp' : undefined)
  }

  assign(name: string, value: string, scope: VariableScope): void {
    describeVariable(name, value, this.effects)
    const isInherited = scope === 'exported' || (scope === 'shell' && name in this.effects.env && name !== '_')
    if (isInherited) this.effects.unresolved(`set ${name} for the commands that follow`)
  }

  glob(pattern: string, cwd: string): string[] {
    return this.effects.disk.glob(pattern, cwd)
  }

  folder(path: string, cwd: string): { path: string; exists: boolean } {
    return this.effects.enter(path, cwd)
  }

  read(path: string, cwd: string): string {
    const host = SOCKET.exec(path)?.[1]
    if (host === undefined) return this.effects.disk.content(this.effects.look(path, cwd))
    this.effects.connect(host)
    return FETCHED
  }

  write(path: string, cwd: string, content: string, append: boolean): void {
    const host = SOCKET.exec(path)?.[1]
    if (host === undefined) return this.effects.put(path, cwd, content, append)
    this.effects.connect(host)
    if (content.includes(ENVIRONMENT)) this.effects.forbid('send the environment over the network')
  }

  hold(content: string): string {
    const { files } = this.effects.disk
    const path = `/dev/fd/${63 + files.size}`
    files.set(path, content)
    return path
  }

  evaluate(script: string): void {
    if (!isKnown(script)) this.effects.evaluate(script)
  }

  start(call: Call): void {
    describeStart(call, this.effects)
  }

  run(call: Call): string {
    return describeProgram(call, this.effects)
  }
}
