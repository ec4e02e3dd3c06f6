import { card } from '@test/aap';
import type { Api } from '@test/api';
import { dialogCase } from '../support/dialogs';

async function withAgent(admin: Api) {
  await admin.register('payer');
  return { path: '/agents/payer' };
}

function setCard(api: Api, limits: object = {}) {
  return api.ask(
    'mutation ($card: JSON!) { setCard(agent: "payer", card: $card, reason: "test") { position } }',
    {
      card: card(limits),
    },
  );
}

export const cases = [
  dialogCase({
    name: 'Set a card',
    setUp: withAgent,
    open: 'Set a card',
    fill: (dialog) => dialog.getByLabel('The card').fill(JSON.stringify(card({}))),
    meanwhile: (colleague) => setCard(colleague, { forbidden_actions: ['wire'] }),
    conflict: /card/,
    effect: 'CardSet',
  }),
  dialogCase({
    name: 'Halt',
    setUp: async () => ({ path: '/agents' }),
    open: 'Halt',
    meanwhile: (colleague) => colleague.order('halt'),
    conflict: /already/i,
    isThenGone: true,
    effect: 'ObserverTransitioned',
  }),
];
