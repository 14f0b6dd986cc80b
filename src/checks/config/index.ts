import type { FileVersions, Reference } from '../../core/file-versions.ts'
import type { Finding } from '../../core/finding.ts'
import type { Guard } from '../../policy/policy.ts'

export const checkConfig: (file: FileVersions, options: { inChange: boolean; guard?: Guard }) => Finding[] = () => []
export const permitsOf: (path: string, text: string) => string[] = () => []
export const configReferences: (path: string, text: string) => Reference[] = () => []
export const agentSettingsChanged = (file: FileVersions): boolean => file.before !== file.after
