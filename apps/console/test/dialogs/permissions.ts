import type { Api } from '@test/api';
import { press } from '../support/console';
import { dialogCase } from '../support/dialogs';

async function grant(api: Api, resource: string): Promise<string> {
  const input = { to: 'payer', access: ['CALL'], resource, reason: 'test' };
  return (await api.ask('mutation ($input: GrantInput!) { grant(input: $input) { id } }', { input })).id;
}

export const cases = [
  dialogCase({
    name: 'New grant, until the end of a day',
    needsApproval: true,
    async setUp(admin) {
      await admin.register('payer');
      return { path: '/permissions/grants' };
    },
    open: 'New grant',
    async fill(dialog) {
      await dialog.getByLabel('To', { exact: true }).fill('payer');
      await dialog.getByLabel('Tool or part of a tree').fill('tool:pay');
      await dialog.getByLabel('Expires').fill('2099-06-30');
    },
    meanwhile: (colleague) => grant(colleague, 'tool:refund'),
    effect: 'GrantIssued',
    async after(page, admin) {
      const midnight = await page.evaluate('new Date(2099, 6, 1).toISOString()');
      expect(await admin.all('grants(resource: "tool:pay",', 'expiresAt')).toEqual([{ expiresAt: midnight }]);
    },
  }),
  dialogCase({
    name: 'End grant',
    async setUp(admin) {
      await admin.register('payer');
      const id = await grant(admin, 'tool:pay');
      return { id, path: `/permissions/grants/${id}` };
    },
    open: 'End grant',
    meanwhile: (colleague, { id }) =>
      colleague.ask(`mutation { endGrant(id: "${id}", reason: "First") { id } }`),
    conflict: /colleague/,
    isThenGone: true,
    effect: 'GrantEnded',
  }),
  dialogCase({
    name: 'New tree',
    setUp: async () => ({ path: '/permissions/grants' }),
    open: 'New tree',
    async fill(dialog) {
      await dialog.getByLabel('Name').fill('stock');
      await press(dialog, 'Start from an example');
    },
    meanwhile: (colleague) => colleague.createTree('other', {}),
    effect: 'TreeCreated',
  }),
  dialogCase({
    name: 'Save the policy',
    setUp: async () => ({ path: '/permissions/policy' }),
    async open(page) {
      for (const name of ['Write a policy', 'Add a tier', 'Preview and save']) await press(page, name);
    },
    meanwhile: (colleague) =>
      colleague.ask(
        'mutation { setPolicy(document: { tiers: [{ name: "wires", match: ["tool:wire"] }] }, reason: "First") { version } }',
      ),
    conflict: /colleague/,
    isThenGone: true,
    effect: 'PolicySet',
  }),
];
