// Keeps the response schemas that the fake GitHub answers in. The whole description is 400 MB, so it is no dependency.
// Usage: node scripts/extract-api-schemas.js PATH/TO/@octokit/openapi/generated/api.github.com.json
import { readFileSync, writeFileSync } from 'node:fs'
import { ROUTES } from '../__tests__/support/github/rest.js'

const { paths, components } = JSON.parse(readFileSync(process.argv[2], 'utf8'))
const definitions = {}

function strip({ $ref, type, nullable, required, properties, items, oneOf, anyOf, allOf, enum: values }) {
  if ($ref) {
    const name = $ref.split('/').at(-1)
    if (!(name in definitions)) {
      definitions[name] = {}
      definitions[name] = strip(components.schemas[name])
    }
    return { $ref: `#/definitions/${name}` }
  }
  const schema = {
    type,
    required,
    enum: values,
    properties: properties && Object.fromEntries(Object.entries(properties).map(([key, value]) => [key, strip(value)])),
    items: items && strip(items),
    anyOf: (oneOf ?? anyOf)?.map(strip),
    allOf: allOf?.map(strip),
  }
  return nullable ? { anyOf: [{ type: 'null' }, schema] } : schema
}

const responses = {}
for (const route of Object.keys(ROUTES)) {
  const [method, path] = route.split(' ')
  const answers = paths[path][method.toLowerCase()].responses
  const status = 200 in answers ? 200 : 201
  responses[route] = { status, schema: strip(answers[status].content['application/json'].schema) }
}
const source = "Extracted from GitHub's REST API description (@octokit/openapi, MIT licence, copyright GitHub)"
writeFileSync('__tests__/support/github/schemas.json', `${JSON.stringify({ source, responses, definitions })}\n`)
