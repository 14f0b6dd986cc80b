export function run(): number {
  throw new Error('doctor is not built yet')
}
