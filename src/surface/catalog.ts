export type FileKind =
  'instructions' | 'config' | 'workflow' | 'script' | 'asset' | 'submodule' | 'codeowners' | 'policy' | 'baseline'
