/**
 * Today's answer without what it has gained since `recorded`: new fields, and new items in a list of events.
 * If every recorded fact still holds, the result equals `recorded`.
 */
export function withoutAdditions(now: any, recorded: any, field = ''): unknown {
  if (Array.isArray(now) && Array.isArray(recorded)) {
    const kept =
      field === 'events' ? now.filter(({ type }) => recorded.some((old) => old.type === type)) : now;
    return kept.map((item, index) => withoutAdditions(item, recorded[index]));
  }
  if (!isRecord(now) || !isRecord(recorded)) return now;
  // A tree's value and a call's arguments are their owner's data, to which nothing may be added.
  if (field === 'value' || field === 'args') return now;
  return Object.fromEntries(
    Object.keys(recorded).map((key) => [key, withoutAdditions(now[key], recorded[key], key)]),
  );
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
