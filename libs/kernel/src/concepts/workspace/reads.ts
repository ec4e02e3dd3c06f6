import { PERSON_ROLES, Refusal } from '@docket/events';
import type { Decider } from '../../model/decider';

export const reads: Decider<'DataRead'> = {
  allow: { DataRead: PERSON_ROLES },
  // A summary comes after the reads, and their reader may have lost every role or been revoked by then.
  inAnyRole: ['DataRead'],
  inAnyStanding: ['DataRead'],
  decide: {
    DataRead(_, { data }) {
      if ((data.export === undefined) !== (data.summary === undefined)) return [];
      throw new Refusal('BAD_INPUT', 'A DataRead has exactly one of "export" and "summary".');
    },
  },
  evolve: {
    DataRead(state, { data }) {
      if (data.summary) state.readSummaries = (state.readSummaries ?? 0) + 1;
    },
    ContentErased(state, { position, data }) {
      if (data.olderThan === undefined && data.requests === undefined) state.lastOrderedErasure = position;
    },
  },
};
