export function run(): number {
  throw new Error('diff is not built yet')
}
