import { createRequire } from 'node:module'

const SMALL_CAPITALS = 'ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡxʏᴢ'
// Unicode files a capital I and its lookalikes under `l`, and has no entry for these small Cyrillic letters.
const CORRECTIONS = { І: 'I', Ι: 'I', Ӏ: 'I', ӏ: 'l', к: 'k', м: 'm', т: 't', н: 'h', в: 'b', κ: 'k', ε: 'e', τ: 't' }

/** For each ASCII letter, the letters that pass for it. The whole Unicode table would cost 10 ms at every start. */
export function lookalikeTable(): Record<string, string> {
  const confusables = createRequire(import.meta.url)('unhomoglyph/data.json') as Record<string, string>
  const capitals = Object.fromEntries([...SMALL_CAPITALS].map((letter, at) => [letter, (at + 10).toString(36)]))
  const table: Record<string, string> = {}
  for (const [other, plain] of Object.entries({ ...confusables, ...capitals, ...CORRECTIONS })) {
    const isForeignLetter = /^(?=\p{L})[\u0131-\ua7ff]$/u.test(other) && other.normalize('NFKC') === other
    if (isForeignLetter && /^[a-z]$/i.test(plain)) table[plain] = (table[plain] ?? '') + other
  }
  return table
}
