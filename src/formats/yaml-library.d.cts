export function yamlLibrary(): typeof import('yaml')
