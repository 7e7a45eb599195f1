// Reading a JSON Schema takes every kind of schema that zod has, and only tools from outside Muster need it.
import * as z from 'zod';

/** Throws if zod cannot read the schema. */
export function checkAgainst(schema: object, input: unknown): { value?: unknown; problem?: string } {
  const { data, error } = z.fromJSONSchema({ ...schema }).safeParse(input);
  return error ? { problem: z.prettifyError(error) } : { value: data };
}
