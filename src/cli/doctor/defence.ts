/** `off` is a layer that nobody set up. `broken` is one that somebody did, and that does not work. */
export interface Defence {
  name: string
  status: 'active' | 'off' | 'broken'
  detail: string
}

export function requiredDefence(name: string, problem: string | undefined | false, detail: string): Defence {
  return problem ? { name, status: 'broken', detail: problem } : { name, status: 'active', detail }
}

export function optionalDefence(name: string, active: boolean, howToAdd: string): Defence {
  return active ? { name, status: 'active', detail: 'set' } : { name, status: 'off', detail: howToAdd }
}
