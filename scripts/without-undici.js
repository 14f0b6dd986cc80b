// Stands in for undici in the bundle. The Actions toolkit loads it at start-up, at a third of the action's size, for a
// `fetch` that src/github/transport.ts replaces.
export class ProxyAgent {}
export const fetch = undefined
