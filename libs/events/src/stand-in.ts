import { z } from 'zod';

/** Working one out takes several failed parses, which cost more than all else in reading an event. */
const texts = new WeakMap<z.core.$ZodType, string | undefined>();

/** The least that fits a schema. It stands for dropped content, so that no reader needs a case for that. */
export function standInFor(schema: z.core.$ZodType): unknown {
  if (!texts.has(schema)) texts.set(schema, JSON.stringify(leastOf(schema)));
  const text = texts.get(schema);
  return text === undefined ? undefined : JSON.parse(text);
}

function leastOf(schema: z.core.$ZodType): unknown {
  if (z.safeParse(schema, undefined).success) return undefined;
  if (schema instanceof z.ZodObject) {
    const fields = Object.entries<z.core.$ZodType>(schema.shape).map(([name, field]) => [
      name,
      leastOf(field),
    ]);
    return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
  }
  return [null, '[erased]', [], {}].find((value) => z.safeParse(schema, value).success);
}
