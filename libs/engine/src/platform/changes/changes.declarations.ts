import type { Change, SubscriptionInputs } from '@docket/contract';
import { subscription, type Declared } from '../../core/bus/declare';
import { ChangeFeeds } from './change-feeds';

export const ChangesSubscription: Declared<SubscriptionInputs['changes']> = subscription('changes', {
  roles: ['OPERATOR', 'AUDITOR', 'REVIEWER', 'AGENT', 'MONITOR', 'OBSERVER'],
  reads: 'no content',
  inject: [ChangeFeeds],
  run(caller, _, feeds): AsyncIterableIterator<Change> {
    return feeds.open(caller, ChangesSubscription.declaration.permission);
  },
});
