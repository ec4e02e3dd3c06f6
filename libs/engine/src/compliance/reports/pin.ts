import type { DataOf, LedgerEvent } from '@docket/events';
import { Calendar } from '@docket/kernel';
import type { Caller } from '../../core/workspaces/caller';
import { incidentPositions } from '../incidents/incident-positions';
import { leafOf, readInPages } from '../incidents/leaves';

/** All that a report's figures follow from, besides the ledger. */
export type Pin = Omit<DataOf<'ReportIssued'>, 'figures' | 'method' | 'requestKey'>;

/** The moment at which a report says how things stood. */
export function endOf({ incident, asOf, span }: Pin): string {
  return incident === undefined ? span[1] : asOf;
}

/** The events that a report is about. */
export interface Subject {
  isInside: (event: LedgerEvent) => boolean;
  /** The size of the ledger at the end of the period; for an incident, at the checkpoint. */
  endSize: number;
  /** The first and the last moment at which a decision may lie inside. */
  span: [string, string];
}

export async function findSubject(caller: Caller, pin: Omit<Pin, 'span'>): Promise<Subject> {
  const { workspace } = caller;
  const { history } = workspace.ledger;
  const { incident, since, until, size, asOf } = pin;
  const calendar = Calendar.of(workspace.ledger.unsettledState, size);
  if (incident === undefined) {
    const [first] = (await history.readAt([0])).map(leafOf);
    const from = since === undefined ? 0 : await history.sizeBefore(since, size);
    const endSize = until === undefined ? size : await history.sizeBefore(until, size);
    const end = until && calendar.timeMeantBy(until);
    const last = end !== undefined && end <= asOf ? new Date(Date.parse(end) - 1).toISOString() : asOf;
    const start = [calendar.timeMeantBy(since ?? ''), first?.time ?? last].reduce((a, b) => (a > b ? a : b));
    return {
      isInside: ({ position }) => position >= from && position < endSize,
      endSize,
      span: [start < last ? start : last, last],
    };
  }
  const positions = await incidentPositions({ ...caller, size }, String(incident), {
    withConversations: false,
  });
  const belongs = new Uint8Array(size);
  let span: [string, string] | undefined;
  for await (const page of readInPages(workspace, positions)) {
    for (const { position, type, time } of page.map(leafOf)) {
      belongs[position] = 1;
      if (type === 'ProposalDecided') span = [span?.[0] ?? time, time];
    }
  }
  return { isInside: ({ position }) => belongs[position] === 1, endSize: size, span: span ?? [asOf, asOf] };
}
