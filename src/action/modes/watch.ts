export function watch(): never {
  throw new Error('watch is not built yet')
}

export const verify = watch
