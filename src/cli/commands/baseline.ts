export function run(): number {
  throw new Error('baseline is not built yet')
}
