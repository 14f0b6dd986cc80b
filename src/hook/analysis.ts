// What a call needs unless it is plain. It is a bundle of its own, which a plain call does not wait for.
export { judgeExtract, judgeWrite } from './judge-write.ts'
export { Protection } from './paths/protection.ts'
export { actionsOf } from './tools.ts'

/** Apart from the rest, because it loads node:crypto. */
export const loadDrift = () => import('./drift.ts')
