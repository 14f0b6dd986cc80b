export function restore(): never {
  throw new Error('restore is not built yet')
}
