import type { Policy } from '@docket/contract';
import { requireEvent } from '@docket/events';
import { command, query } from '../../core/bus/declare';
import { readState } from '../../core/reading/read-state';
import { record } from '../../core/writing/record-input';
import { checkPolicyLimits } from './policy-limits';

export const PolicyQuery = query('policy', {
  roles: ['OPERATOR', 'AUDITOR', 'REVIEWER'],
  run(caller, { at }): Promise<Policy | null> {
    return readState(caller, at, ({ state }) => state.policy ?? null);
  },
});

export const SetPolicyCommand = command('setPolicy', {
  records: 'PolicySet',
  async run(caller, { document, reason, expectedVersion }): Promise<Policy> {
    checkPolicyLimits(document, caller.workspace.limits);
    const data = { document, expectedVersion: expectedVersion ?? undefined };
    const set = requireEvent(
      await record(caller, { type: 'PolicySet', data, content: { reason } }),
      'PolicySet',
    );
    return { version: set.position, document: set.data.document };
  },
});
