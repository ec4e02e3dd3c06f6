import { Injectable } from '@nestjs/common';
import { PERSON_ROLES } from '@docket/events';
import { filterOf, isNothing } from '../audit/filters';
import { ReadSummaries } from '../audit/read-summaries';
import { recordRead } from '../audit/record-read';
import { isDownload } from '../reading/downloads';
import type { Caller } from '../workspaces/caller';
import type { Declaration, ReadTerms } from './declare';

/** The pipeline's last step, which records who was given what. A declaration that says nothing is recorded. */
@Injectable()
export class ReadAudit {
  constructor(private readonly summaries: ReadSummaries) {}

  /** Gives the result, once it may be handed over. */
  pass(declaration: Declaration, caller: Caller, input: unknown, result: unknown): unknown {
    const { kind, name } = declaration;
    if (isDownload(result)) {
      const format = /\.(\w{1,8})$/.exec(result.name ?? '')?.[1];
      return recordRead(caller, { what: name, ...result.about, format }).then(() => result);
    }
    const terms = readTermsOf(declaration, input);
    if (!terms || !isHuman(caller)) return result;
    const { keepsFilter = true, isEmpty = isNothing, counts } = terms;
    const filter = keepsFilter ? filterOf(input as object) : undefined;
    const note = (given: unknown): void =>
      this.summaries.note(caller, name, isEmpty(given as never) ? undefined : filter);
    if (kind !== 'subscription') {
      note(result);
      return result;
    }
    this.summaries.note(caller, name);
    return watched(
      result as AsyncIterableIterator<unknown>,
      (item) => (counts?.(item as never) ?? true) && note(item),
    );
  }
}

/** Undefined if it is no read of content. */
function readTermsOf({ kind, reads }: Declaration, input: unknown): ReadTerms | undefined {
  if (reads === 'no content') return undefined;
  if (reads || kind !== 'command') return reads ?? {};
  // A dry run shows content and records nothing. Its arguments are an order, such as whom to erase.
  return (input as { dryRun?: boolean } | undefined)?.dryRun ? { keepsFilter: false } : undefined;
}

/** Whoever signs in, and any key with a role that is meant for people. */
function isHuman({ principal }: Caller): boolean {
  return PERSON_ROLES.some((role) => principal.roles.includes(role));
}

/** Not a generator, which could not be told to return while it waits. */
function watched<T>(items: AsyncIterableIterator<T>, see: (item: T) => unknown): AsyncIterableIterator<T> {
  return {
    async next() {
      const step = await items.next();
      if (!step.done) see(step.value);
      return step;
    },
    return: items.return?.bind(items),
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
