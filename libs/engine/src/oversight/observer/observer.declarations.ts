import type { Lease } from '@docket/contract';
import { requireEvent, WORKSPACE_SUBJECT } from '@docket/events';
import { command, query } from '../../core/bus/declare';
import type { Page } from '../../core/reading/paging';
import { readState } from '../../core/reading/read-state';
import { searchConclusions } from '../standing/search-conclusions';
import { findingView, type FindingView } from './finding-view';
import { observe, wouldHalt } from './observe';

export const FindingsQuery = query('findings', {
  roles: ['OPERATOR', 'AUDITOR', 'OBSERVER'],
  async run(caller, args): Promise<Page<FindingView>> {
    const page = await searchConclusions(caller, 'FindingRaised', args);
    return { ...page, nodes: page.nodes.map((event) => findingView(event, caller)) };
  },
});

export const LeaseQuery = query('lease', {
  roles: ['OPERATOR', 'AUDITOR', 'OBSERVER'],
  reads: 'no content',
  run(caller, { at }): Promise<Lease | undefined> {
    return readState(
      caller,
      at,
      ({ state: { lease } }) =>
        lease && {
          ...lease,
          renewedPosition: lease.renewedBy,
          expiresAt: caller.workspace.ledger.calendar.dateOf(new Date(lease.expiresAtMs).toISOString()),
        },
    );
  },
});

export const HeartbeatCommand = command('heartbeat', {
  records: 'HeartbeatSent',
  // One that waited behind the load would halt a healthy workspace, and one is enough to renew the lease.
  isUrgent: ({ workspace, principal }) => workspace.ledger.unsettledState.lease?.observer === principal.id,
  urgentAtOnce: 1,
  async run(caller): Promise<string> {
    const { events, leaseExpiresAtMs } = await observe(caller, { type: 'HeartbeatSent', data: {} });
    const time = new Date(leaseExpiresAtMs ?? requireEvent(events, 'HeartbeatSent').time).toISOString();
    return caller.workspace.ledger.calendar.dateOf(time);
  },
});

export const ReportFindingCommand = command('reportFinding', {
  records: 'FindingReported',
  isUrgent: (caller, { input }) => wouldHalt(caller, input.subject ?? WORKSPACE_SUBJECT, input.severity),
  async run(caller, { input: { subject, kind, severity, evidence, description } }): Promise<FindingView> {
    const data = { subject: subject ?? WORKSPACE_SUBJECT, kind, severity, evidence: evidence ?? [] };
    const { events } = await observe(caller, { type: 'FindingReported', data, content: { description } });
    return findingView(requireEvent(events, 'FindingRaised'), caller);
  },
});
