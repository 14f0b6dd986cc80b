export function run(): number {
  throw new Error('scan is not built yet')
}
