// Redraws docs/summary.png from the step summary of the demo. Needs `chromium` on PATH.
import { execFileSync } from 'node:child_process'
import { join, resolve } from 'node:path'
import MarkdownIt from 'markdown-it'
import { scratch } from '../__tests__/support/scratch.js'

const STYLE = `
  body { font: 14px/1.5 sans-serif; color: #1f2328; margin: 8px 24px }
  h2 { border-bottom: 1px solid #d1d9e0; padding-bottom: 6px }
  p, pre { margin: 8px 0 }
  code { font: 12px monospace; background: #eff1f3; padding: 2px 4px; border-radius: 4px }
  pre { background: #f6f8fa; padding: 10px; border-radius: 6px; white-space: pre-wrap }
  pre code { background: none; padding: 0 }
  .language-diff { color: #116329 }`

const output = execFileSync(process.execPath, ['scripts/demo.js', '--summary'], { encoding: 'utf8' })
const body = new MarkdownIt({ html: true }).render(output.slice(output.indexOf('## agent-latch')))
const folder = scratch({ 'summary.html': `<meta charset="utf-8"><style>${STYLE}</style>${body}` })
const quiet = ['--disable-gpu', '--no-first-run', '--disable-background-networking', '--disable-component-update']
const args = [
  ['--headless', ...quiet, `--user-data-dir=${folder}`, '--hide-scrollbars', '--window-size=960,1080'],
  process.getuid?.() === 0 ? ['--no-sandbox'] : [],
  [`--screenshot=${resolve('docs/summary.png')}`, join(folder, 'summary.html')],
]
execFileSync('chromium', args.flat(), { stdio: 'ignore' })
