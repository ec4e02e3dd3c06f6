// The views are not simulated. The ledger answers what a revert asks them, and a refusal goes without their details.
import { decodeEvent } from '@docket/events';
import type { WorkspaceLedger } from '../../libs/ledger/src';

async function eventsOf({ history }: WorkspaceLedger, size: number) {
  const events: any[] = [];
  for await (const page of history.scan(0, size)) events.push(...page.map(decodeEvent));
  return events;
}

jest.doMock('@docket/views', () => ({
  ...jest.requireActual('@docket/views'),
  async proposalsAt(ledger: WorkspaceLedger, { size }: any, positions: number[]) {
    return (await eventsOf(ledger, size))
      .filter(({ type, data }) => type === 'ProposalDecided' && positions.includes(data.proposal))
      .map(({ data }) => ({ position: data.proposal, status: data.status, target: 'tree:board' }));
  },
  searchActs: () => Promise.resolve([]),
  async *matchingActs(ledger: WorkspaceLedger, { types, to }: any) {
    const events = await eventsOf(ledger, to);
    yield events.flatMap(({ type, position }) => (types.includes(type) ? position : [])).reverse();
  },
}));

/** The parts of a workspace, besides its ledger, that the commands use. */
export const besideLedger = (ledger: WorkspaceLedger) => ({
  views: ledger,
  projector: { reach: () => Promise.resolve() },
  pastReads: { run: (_: string, read: () => unknown) => read() },
  pacer: { begin: () => () => Promise.resolve() },
});
