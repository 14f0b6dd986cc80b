import type { ParameterOperation, Word } from 'unbash'
import { derivedFrom, EDITED, isKnown, UNKNOWN } from './marks.ts'
import { patternMatcher } from './patterns.ts'

/** Matching every slice of a longer value would take quadratic time. */
const MAX_MATCHED = 300

/** Applies the operation of `${name...}` to the variable's value, which is undefined if it is not set. */
export function applyOperation(
  value: string | undefined,
  operation: ParameterOperation,
  text: (word: Word) => string,
): string {
  if (operation.type === 'Default') {
    const operand = text(operation.operand)
    if (operation.operator.endsWith('?')) return value ?? UNKNOWN
    if (operation.operator.endsWith('+')) return value ? operand : ''
    return value === undefined || (value === '' && operation.operator.startsWith(':')) ? operand : value
  }
  const operands = Object.values(operation).flatMap((part) => (isWord(part) ? [text(part)] : []))
  const [first = '', second] = operands
  if (value === undefined || value.length > MAX_MATCHED || ![value, ...operands].every(isKnown)) {
    return derivedFrom(value ?? '', ...operands)
  }
  switch (operation.type) {
    case 'Remove':
      return remove(value, operation.operator, first)
    case 'Replace':
      return replace(value, operation.operator, first, second ?? '')
    case 'Slice':
      return slice(value, Number(first), second === undefined ? Infinity : Number(second))
    case 'CaseModification': {
      const changed = operation.operator.startsWith('^') ? value.toUpperCase() : value.toLowerCase()
      return operation.operator.length === 2 ? changed : changed.slice(0, 1) + value.slice(1)
    }
    default:
      return operation.operator === '@' && first === 'Q' ? value : EDITED
  }
}

function isWord(part: unknown): part is Word {
  return (part as Word | undefined)?.type === 'Word'
}

function slice(value: string, offset: number, length: number): string {
  return Number.isNaN(offset + length) ? EDITED : value.slice(offset).slice(0, length)
}

function remove(value: string, operator: string, pattern: string): string {
  const matches = patternMatcher(pattern)
  for (let step = 0; step <= value.length; step++) {
    const length = operator.length === 2 ? value.length - step : step
    const cut = operator.startsWith('#') ? length : value.length - length
    const [start, end] = [value.slice(0, cut), value.slice(cut)]
    if (operator.startsWith('#') ? matches(start) : matches(end)) return operator.startsWith('#') ? end : start
  }
  return value
}

function replace(value: string, operator: string, pattern: string, replacement: string): string {
  const matches = patternMatcher(pattern)
  for (let start = 0; start < (operator === '/#' ? 1 : value.length); start++) {
    for (let end = value.length; end > (operator === '/%' ? value.length - 1 : start); end--) {
      if (!matches(value.slice(start, end))) continue
      const rest = value.slice(end)
      return (
        value.slice(0, start) + replacement + (operator === '//' ? replace(rest, '//', pattern, replacement) : rest)
      )
    }
  }
  return value
}
