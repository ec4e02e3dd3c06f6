import { requireEvent, WORKSPACE_SUBJECT, type DataOf } from '@docket/events';
import { command, query } from '../../core/bus/declare';
import type { Page } from '../../core/reading/paging';
import type { Caller } from '../../core/workspaces/caller';
import { record, type ExpectedVersion } from '../../core/writing/record-input';
import { searchConclusions } from './search-conclusions';
import { transitionView, type TransitionView } from './transition-view';

interface Order {
  principal?: string;
  reason: string;
  expectedVersion?: ExpectedVersion;
}

export const TransitionsQuery = query('transitions', {
  roles: ['OPERATOR', 'AUDITOR', 'OBSERVER'],
  async run(caller, args): Promise<Page<TransitionView>> {
    const page = await searchConclusions(caller, 'ObserverTransitioned', args);
    return { ...page, nodes: page.nodes.map((event) => transitionView(event, caller)) };
  },
});

export const SuspendCommand = command('suspend', {
  records: 'TransitionOrdered',
  isUrgent: true,
  run(caller, order): Promise<TransitionView> {
    return giveOrder(caller, 'SUSPEND', order);
  },
});

export const ResumeCommand = command('resume', {
  records: 'TransitionOrdered',
  run(caller, order): Promise<TransitionView> {
    return giveOrder(caller, 'RESUME', order);
  },
});

export const RevokeCommand = command('revoke', {
  records: 'TransitionOrdered',
  isUrgent: true,
  run(caller, order): Promise<TransitionView> {
    return giveOrder(caller, 'REVOKE', order);
  },
});

export const HaltCommand = command('halt', {
  records: 'TransitionOrdered',
  isUrgent: true,
  run(caller, order): Promise<TransitionView> {
    return giveOrder(caller, 'HALT', order);
  },
});

export const LiftHaltCommand = command('liftHalt', {
  records: 'TransitionOrdered',
  run(caller, order): Promise<TransitionView> {
    return giveOrder(caller, 'LIFT_HALT', order);
  },
});

async function giveOrder(
  caller: Caller,
  action: DataOf<'TransitionOrdered'>['action'],
  { principal: subject = WORKSPACE_SUBJECT, reason, expectedVersion }: Order,
): Promise<TransitionView> {
  const events = await record(
    caller,
    { type: 'TransitionOrdered', data: { action, subject }, content: { reason } },
    expectedVersion,
  );
  return transitionView(requireEvent(events, 'ObserverTransitioned'), caller);
}
