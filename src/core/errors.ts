/** Something that the user can put right. Its message is shown as it stands, with no stack. */
export class LatchError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
