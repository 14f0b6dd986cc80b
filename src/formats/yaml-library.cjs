// A `require` in a function is the one import that is both lazy and synchronous. Most runs read no YAML.
exports.yamlLibrary = () => require('yaml')
