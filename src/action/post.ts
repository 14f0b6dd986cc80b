// The runner calls this at the end of the job for every mode. Only `watch` saves state and has work to do here.
if (process.env.STATE_snapshot) void import('./index.ts')
