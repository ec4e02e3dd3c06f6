import { Refusal } from '@docket/events';
import { parsePointer, type Path } from '@docket/json';

type Given<T> = { [Key in keyof T]: Exclude<T[Key], null> };

/** To GraphQL null and absent differ; to Docket's inputs they do not. */
export function withoutNulls<T extends object>(input: T): Given<T> {
  const given: Record<string, unknown> = {};
  for (const key in input) if (input[key] !== null) given[key] = input[key];
  return given as Given<T>;
}

export function readPath(pointer: string | null | undefined): Path {
  const path = parsePointer(pointer ?? '');
  if (!path) throw new Refusal('BAD_INPUT', '"path" must be a JSON Pointer, such as /invoices/7.');
  return path;
}
