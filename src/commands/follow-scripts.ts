import { basename } from 'node:path'
import { Interpreter } from '../shell/interpreter.ts'
import { FETCHED, fillUnknown, isKnown, OTHER_FILE } from '../shell/marks.ts'
import type { Call, System, VariableScope } from '../shell/system.ts'
import { hostOf } from './allowed-hosts.ts'
import type { Effects } from './effects.ts'
import { describeProgram, describeStart } from './programs/describe.ts'
import { describeVariable } from './variables.ts'

const SOCKET = /^\/dev\/(?:tcp|udp)\/([^/]*)/

/** What to do about a script that cannot be followed as it stands. */
export type Patience = Pick<System, 'malformed' | 'spend'>

/** Records in `effects` what its scripts would do. */
export function followScripts(effects: Effects, patience: Patience): void {
  const interpreter = new Interpreter(new RecordingSystem(effects, patience))
  // Following one script may add others, such as the value of `PAGER`.
  for (const { script, cwd } of effects.scripts) interpreter.follow(script, cwd)
  suspectComputedNames(effects)
}

/** A name that only running the script would give may be any agent file that the script mentions. */
function suspectComputedNames(effects: Effects): void {
  const isComputed = (name: string) => name !== '' && name !== OTHER_FILE && fillUnknown(name, '') === ''
  const computed = effects.actions.some(
    (each) => each.kind === 'write' && !each.guessed && isComputed(basename(each.real)),
  )
  for (const { script, cwd } of computed ? effects.scripts : []) {
    for (const word of new Set(script.split(/[^\w./-]+/))) {
      if (effects.namesProtected(word, cwd)) effects.change(word, cwd)
    }
  }
}

class RecordingSystem implements System {
  readonly malformed: Patience['malformed']
  readonly spend: Patience['spend']

  constructor(
    private readonly effects: Effects,
    { malformed, spend }: Patience,
  ) {
    this.malformed = malformed
    this.spend = spend
  }

  variable(name: string): string | undefined {
    return this.effects.variable(name) ?? (name === 'TMPDIR' ? '/tmp' : undefined)
  }

  assign(name: string, value: string, scope: VariableScope): void {
    describeVariable(name, value, this.effects)
    const isInherited = scope === 'exported' || (scope === 'shell' && name in this.effects.machine.env && name !== '_')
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
    this.effects.connect(host, 'socket')
    return FETCHED
  }

  write(path: string, cwd: string, content: string, append: boolean): void {
    const host = SOCKET.exec(path)?.[1]
    if (host === undefined) return this.effects.put(path, cwd, content, append)
    this.effects.connect(host, 'socket')
    this.effects.send(content, [hostOf(host)])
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
