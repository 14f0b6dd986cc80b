export function run(): number {
  throw new Error('init is not built yet')
}
