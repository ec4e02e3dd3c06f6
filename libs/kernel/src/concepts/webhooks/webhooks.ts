import { Refusal } from '@docket/events';
import type { Decider } from '../../model/decider';

/** Each one reads the whole ledger as it grows. */
const MOST_WEBHOOKS = 16;

export const webhooks: Decider<'WebhookRegistered' | 'WebhookRemoved'> = {
  allow: { WebhookRegistered: ['ADMIN'], WebhookRemoved: ['ADMIN'] },
  decide: {
    WebhookRegistered(state, { data: { name } }) {
      if (state.webhooks.has(name)) throw new Refusal('CONFLICT', `There is already a webhook ${name}.`);
      if (state.webhooks.size >= MOST_WEBHOOKS)
        throw new Refusal(
          'TOO_LARGE',
          `A workspace has at most ${MOST_WEBHOOKS} webhooks. Remove one first.`,
        );
      return [];
    },
    WebhookRemoved(state, { data: { name } }) {
      if (!state.webhooks.has(name)) throw new Refusal('NOT_FOUND', `There is no webhook ${name}.`);
      return [];
    },
  },
  evolve: {
    WebhookRegistered(state, { position, data, content: { path, sealedPath } }) {
      const { name, receiver, types, format } = data;
      const registration = `${state.origin}/${position}`;
      state.webhooks.set(name, {
        name,
        receiver,
        path,
        sealedPath,
        types,
        format,
        registeredAt: position,
        registration,
      });
    },
    WebhookRemoved(state, { data: { name } }) {
      state.webhooks.delete(name);
    },
    RestoreAccepted(state, { position }) {
      for (const [name, webhook] of state.webhooks)
        state.webhooks.set(name, { ...webhook, restoredAt: position });
    },
  },
};
