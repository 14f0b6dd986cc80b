export interface Account {
  /** As the REST API spells it: an app's login ends in `[bot]`. */
  login: string
  type: 'User' | 'Bot' | 'Organization'
}

/** Stands for a deleted account, or for one that nobody can name. No real login has brackets like these. */
export const UNKNOWN_ACCOUNT: Account = { login: '(unknown)', type: 'User' }

export function sameAccount(a: Account, b: Account): boolean {
  const nameOf = ({ login, type }: Account) => (type === 'Bot' ? botName(login) : login.toLowerCase())
  return a !== UNKNOWN_ACCOUNT && a.type === b.type && nameOf(a) === nameOf(b)
}

export function botName(login: string): string {
  const name = login.toLowerCase().replace(/\[bot\]$/, '')
  // One account, which events call Copilot and GraphQL calls by its app's name.
  return name === 'copilot-swe-agent' ? 'copilot' : name
}
