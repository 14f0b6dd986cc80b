export interface Account {
  /** As the REST API spells it: an app's login ends in `[bot]`. */
  login: string
  type: 'User' | 'Bot' | 'Organization'
}

/** Stands for a deleted account, or for one that nobody can name. No real login has brackets like these. */
export const UNKNOWN_ACCOUNT: Account = { login: '(unknown)', type: 'User' }

export function sameAccount(a: Account, b: Account): boolean {
  return a !== UNKNOWN_ACCOUNT && a.type === b.type && a.login.toLowerCase() === b.login.toLowerCase()
}
