import type { Api } from '@test/api';
import { label, proposal, review } from '@test/tiers';
import { seeText } from '../support/console';
import { dialogCase } from '../support/dialogs';

async function withCall(admin: Api, tool: 'pay' | 'ping') {
  await admin.setPolicy({ tiers: [{ name: 'payments', match: ['tool:pay'], review: 'always' }] });
  const payer = await admin.agentWith('payer', ['CALL', 'tool:*']);
  const { id } = await payer.propose({ tool, args: { amount: 40 } });
  return { id, payer, path: tool === 'pay' ? `/review?item=${id}` : `/decisions/${id}` };
}

export const cases = [
  dialogCase({
    name: 'Approve',
    setUp: (admin) => withCall(admin, 'pay'),
    open: 'Approve',
    meanwhile: (colleague, { id }) => review(colleague, id, false),
    conflict: /Rejected by colleague/,
    isForeseen: true,
    isThenGone: true,
    effect: 'ProposalReviewed',
    after: (page, _, { id }) => seeText(page, `Proposal ${id} is approved.`),
  }),
  dialogCase({
    name: 'Reject',
    setUp: (admin) => withCall(admin, 'pay'),
    open: 'Reject',
    meanwhile: (_, { payer }) => payer.propose({ tool: 'pay', args: { amount: 40_000 } }),
    effect: 'ProposalReviewed',
    async after(_, admin, { id }) {
      expect(await proposal(admin, id)).toEqual({ status: 'DENIED', code: 'REVIEW' });
    },
  }),
  dialogCase({
    name: 'Label',
    setUp: (admin) => withCall(admin, 'ping'),
    open: 'Label good',
    meanwhile: (colleague, { id }) => label(colleague, id, 'BAD', 'forged invoice'),
    conflict: /Labelled bad by colleague/,
    isForeseen: true,
    effect: 'ProposalLabelled',
    async after(_, admin, { id }) {
      const { label: given } = await proposal(admin, id, 'label { truth unit }');
      expect(given).toEqual({ truth: 'GOOD', unit: 'forged invoice' });
    },
  }),
];
