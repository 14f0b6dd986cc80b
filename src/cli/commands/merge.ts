export function run(): number {
  throw new Error('merge is not built yet')
}
