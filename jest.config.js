import { availableParallelism } from 'node:os'

export default {
  testMatch: ['<rootDir>/__tests__/**/*.test.js'],
  testPathIgnorePatterns: ['<rootDir>/__tests__/real-agents/'],
  globalSetup: '<rootDir>/__tests__/support/build.js',
  extensionsToTreatAsEsm: ['.ts'],
  transform: {
    '\\.ts$': [
      '@swc/jest',
      { jsc: { target: 'es2023', parser: { syntax: 'typescript' }, experimental: { keepImportAttributes: true } } },
    ],
  },
  modulePathIgnorePatterns: ['<rootDir>/dist/', '<rootDir>/.cache/'],
  // Jest would leave a core free, and a worker often waits for a retry or for a process to start.
  maxWorkers: availableParallelism() + 1,
  testSequencer: '<rootDir>/__tests__/support/sequencer.js',
  testTimeout: 120_000,
}
