import { register } from '../record.ts'

register({ name: 'Junie', files: ['AGENTS.md', '.junie/**'] })
