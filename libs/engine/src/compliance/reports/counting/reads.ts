import type { Count, Counter } from './counter';

/** Keeps a report small, however many people there are. */
const MAX_READERS = 100;

/** Exports, and people's other reads. No incident's scope takes them in, so only a period has these figures. */
export function countReads({ pin, tally }: Count): Counter {
  const readers = new Set<string>();
  const keysOf = (reader: string): [string, string] => [
    `reads/by/${reader}/exports`,
    `reads/by/${reader}/queries`,
  ];
  return {
    add({ type, position, actor, data }, isInside) {
      if (type !== 'DataRead' || !isInside || pin.incident !== undefined) return;
      if (!readers.has(actor)) tally.count('reads/people', position);
      readers.add(actor);
      const [exports, queries] = keysOf(actor);
      if (data.summary) {
        const count = data.summary.queries.reduce((sum, query) => sum + query.count, 0);
        for (const key of ['reads/queries', queries]) tally.count(key, position, count);
      } else {
        tally.list('reads/exports', position);
        tally.count(exports, position);
      }
    },
    finish() {
      const ranked = [...readers]
        .map((reader) => keysOf(reader))
        .sort(
          (a, b) => tally.valueOf(b[0]) - tally.valueOf(a[0]) || tally.valueOf(b[1]) - tally.valueOf(a[1]),
        );
      for (const key of ranked.slice(MAX_READERS).flat()) tally.drop(key);
    },
  };
}
