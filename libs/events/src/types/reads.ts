import { z } from 'zod';
import { input } from '../definition';
import { json, position, shortText, time } from '../fields';

/** `id` is a report's or an access review's. `size` is how many of the ledger's events the file was made from. */
const dataExport = z.strictObject({
  what: shortText,
  id: position.optional(),
  format: shortText.optional(),
  size: position.optional(),
});

/** `since` and `until` are the dates of the first read and the last. */
const summary = z.strictObject({
  since: time,
  until: time,
  queries: z.array(z.strictObject({ name: shortText, count: z.int().positive() })),
});

/** What was asked for. An export's has no `query`. */
const filter = z.strictObject({ query: shortText.optional(), where: z.record(z.string(), json) });

export type DataExport = z.infer<typeof dataExport>;
export type ReadSummary = z.infer<typeof summary>;
export type ReadFilter = z.infer<typeof filter>;

export const readEvents = {
  /** One export, or a summary of its actor's other reads. `withheld` counts the filters that were left out. */
  DataRead: input(
    { export: dataExport.optional(), summary: summary.optional(), withheld: z.int().positive().optional() },
    z.strictObject({ filters: z.array(filter) }).optional(),
  ),
};

/** Whether an event only sums up reads. Whatever reads again on each change must pass over it, or it would never rest. */
export function isReadSummary({ type, data }: { type: string; data: unknown }): boolean {
  return type === 'DataRead' && (data as { summary?: ReadSummary }).summary !== undefined;
}
