let codes = new Uint16Array(1024)
let bytes = Buffer.from(codes.buffer)

/**
 * The text's character codes, in a buffer that the next call overwrites. Sentences are slices of a larger string, on
 * which `charCodeAt` takes several times as long.
 */
export function codesOf(text: string): Uint16Array {
  if (text.length > codes.length) {
    codes = new Uint16Array(text.length * 2)
    bytes = Buffer.from(codes.buffer)
  }
  bytes.write(text, 'utf16le')
  return codes
}
