// Installs the agents that `npm run test:agents` starts. They are too large to be part of every `npm ci`.
import { execSync } from 'node:child_process'
import { cpSync } from 'node:fs'

const FOLDER = '.cache/real-agents'

cpSync('__tests__/real-agents/pinned', FOLDER, { recursive: true })
execSync('npm ci --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error', {
  cwd: FOLDER,
  stdio: 'inherit',
})
