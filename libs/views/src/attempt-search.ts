import { In, type FindOptionsWhere } from 'typeorm';
import { attempts, type AttemptRow } from './attempt-rows';
import { isStorable, positionsBetween } from './table';
import type { Queries } from './queries';
import type { Search } from './walk';

export interface AttemptFilter {
  agent?: string;
  task?: string;
  runtime?: string;
  /** A task or a runtime that holds a secret is stored redacted, unless it is older than redaction. */
  redact?: (text: string) => string;
}

/** The matching attempts, in order. */
export function searchAttempts(
  database: Queries,
  search: Omit<Search, 'newestFirst'> & AttemptFilter,
): Promise<AttemptRow[]> {
  const { workspace, from, to, limit } = search;
  const where: FindOptionsWhere<AttemptRow> = { workspace, position: positionsBetween(from, to - 1) };
  for (const field of ['agent', 'task', 'runtime'] as const) {
    const text = search[field];
    if (text === undefined) continue;
    const redacted = search.redact?.(text) ?? text;
    if (!isStorable(text)) where[field] = '';
    else where[field] = redacted === text ? text : In([text, redacted]);
  }
  return database.read((manager) =>
    manager.find(attempts, { where, order: { position: 'ASC' }, take: limit }),
  );
}
