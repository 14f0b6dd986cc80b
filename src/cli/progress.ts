const QUIET_MS = 500
const REDRAW_MS = 100
const ERASE_LINE = '\r\x1B[K'

let nextDraw = QUIET_MS
let showing = false

/** Keeps one line of progress on a terminal, once the run has taken long enough to wonder about. */
export function showProgress(doing: string, done: number, total?: number): void {
  const now = process.uptime() * 1000
  if (now < nextDraw || !process.stderr.isTTY) return
  nextDraw = now + REDRAW_MS
  showing = true
  process.stderr.write(`${ERASE_LINE}${doing}: ${done}${total ? ` of ${total}` : ''}`)
}

export function clearProgress(): void {
  if (showing) process.stderr.write(ERASE_LINE)
  showing = false
}
