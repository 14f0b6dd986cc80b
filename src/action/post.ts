// The runner calls this after every mode. Only `watch` leaves state, so the others load nothing.
if (process.env.STATE_snapshot) void import('./index.ts')
