import { runAction } from './run.ts'

// After a failure other requests may still be waiting to be retried, and their answers no longer matter.
void runAction().then(() => process.stdout.write('', () => process.exit()))
