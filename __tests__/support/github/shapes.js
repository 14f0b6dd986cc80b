import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import Ajv from 'ajv'

const { responses, definitions } = JSON.parse(readFileSync(join(import.meta.dirname, 'schemas.json'), 'utf8'))
const ajv = new Ajv({ strict: false, inlineRefs: false, code: { optimize: false } })
const validators = new Map()
const BLANKS = { string: '', integer: 0, number: 0, boolean: false, null: null }

/** Follows a reference, and joins the parts of an `allOf`. */
function resolved(schema) {
  if (schema.$ref) return resolved(definitions[schema.$ref.split('/').at(-1)])
  const parts = schema.allOf?.map(resolved)
  if (!parts) return schema
  return {
    properties: Object.assign({}, ...parts.map(({ properties }) => properties)),
    required: parts.flatMap(({ required }) => required ?? []),
  }
}

/** Fills in every field that the schema requires and the fake has no opinion on. */
function complete(given, value) {
  const schema = resolved(given)
  if (value === null) return null
  if (schema.anyOf) {
    const variants = schema.anyOf.map(resolved).filter(({ type }) => value === undefined || type !== 'null')
    return complete(
      variants.find(({ properties }) => properties?.type?.enum?.includes(value?.type)) ?? variants[0],
      value,
    )
  }
  if (schema.type === 'array') return (value ?? []).map((item) => complete(schema.items, item))
  if (schema.properties) {
    const keys = new Set([...Object.keys(value ?? {}), ...(schema.required ?? [])])
    return Object.fromEntries(
      [...keys].map((key) => {
        if (!schema.properties[key]) throw new Error(`GitHub's schema has no field "${key}" here`)
        return [
          key,
          value && key in value && value[key] === undefined
            ? undefined
            : complete(schema.properties[key], value?.[key]),
        ]
      }),
    )
  }
  return value ?? schema.enum?.[0] ?? (schema.type in BLANKS ? BLANKS[schema.type] : {})
}

/** The answer to a route in the shape that GitHub publishes for it. Throws if it does not fit. */
export function inPublishedShape(route, value) {
  const { status, schema } = responses[route]
  const body = complete(schema, value)
  if (!validators.has(route)) validators.set(route, ajv.compile({ ...schema, definitions }))
  const validate = validators.get(route)
  if (!validate(body)) throw new Error(`${route}: ${ajv.errorsText(validate.errors)}`)
  return { status, body }
}
