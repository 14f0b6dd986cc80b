export function run(): number {
  throw new Error('exec is not built yet')
}
