export function run(): number {
  throw new Error('explain is not built yet')
}
