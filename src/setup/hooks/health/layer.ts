/** `off` is a layer that nobody set up. `broken` is one that somebody did, and that does not work. */
export interface Layer {
  name: string
  status: 'active' | 'off' | 'broken'
  detail: string
}

/** What the checks may look at. */
export interface Machine {
  workspace: string
  home: string
  env: NodeJS.ProcessEnv
  /** A file's text, if it is there. */
  read: (file: string) => string | undefined
}

export function required(name: string, problem: string | undefined | false, detail: string): Layer {
  return problem ? { name, status: 'broken', detail: problem } : { name, status: 'active', detail }
}

export function optional(name: string, active: boolean, howToAdd: string): Layer {
  return active ? { name, status: 'active', detail: 'set' } : { name, status: 'off', detail: howToAdd }
}
