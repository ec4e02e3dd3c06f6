type Given<T> = { [Key in keyof T]: Exclude<T[Key], null> };

/** To GraphQL null and absent differ; to Docket's inputs they do not. */
export function withoutNulls<T extends object>(input: T): Given<T> {
  const given: Record<string, unknown> = {};
  for (const key in input) if (input[key] !== null) given[key] = input[key];
  return given as Given<T>;
}
