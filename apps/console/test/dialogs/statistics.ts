import type { Api } from '@test/api';
import { judge, registerMonitor, review } from '@test/tiers';
import { press, seeText } from '../support/console';
import { dialogCase } from '../support/dialogs';

const TIER = { name: 'payments', match: ['tool:pay'], monitors: ['a', 'b'], rule: { atLeast: 1 } };
const TRIAL =
  'registerStudy(input: { name: "coin", runtime: "v1", budget: 9, monitor: "a", alarms: 50 }) { name }';

const mutate = (api: Api, field: string) => api.ask(`mutation { ${field} }`);

/** The monitor a is fooled by a forged case, and b is not. */
async function withDrills(admin: Api) {
  await admin.agentWith('payer', ['CALL', 'tool:*']);
  const [a, b] = [await registerMonitor(admin, 'a'), await registerMonitor(admin, 'b')];
  await admin.setPolicy({ tiers: [TIER] });
  for (const [truth, unit, verdict] of [
    ['BAD', 'forged', 'BAD'],
    ['GOOD', 'routine', 'OK'],
  ]) {
    const { id } = await mutate(
      admin,
      `drill(agent: "payer", truth: ${truth}, unit: "${unit}", input: { tool: "pay" }) { id }`,
    );
    await Promise.all([judge(a, id), judge(b, id, verdict)]);
  }
  return { path: '/monitors' };
}

export const cases = [
  dialogCase({
    name: 'Run a drill',
    setUp: withDrills,
    open: 'Run a drill',
    async fill(dialog) {
      await dialog.getByLabel('In the name of').selectOption('payer');
      await dialog.getByLabel('Tool', { exact: true }).fill('pay');
      await press(dialog, 'Start from an example');
      await dialog.getByLabel('In truth it is').selectOption('BAD');
      await dialog.locator('datalist option[value=forged]').waitFor({ state: 'attached' });
    },
    meanwhile: (colleague) => colleague.register('newcomer'),
    effect: 'ProposalSubmitted',
  }),
  dialogCase({
    name: 'Adopt rule',
    setUp: withDrills,
    open: 'Preview this rule',
    meanwhile: (colleague) => colleague.setPolicy({ tiers: [{ ...TIER, deadlineSeconds: 99 }] }),
    conflict: /colleague/,
    effect: 'PolicySet',
    async after(page, admin) {
      const { document } = await admin.ask('{ policy { document } }');
      expect(document.tiers).toEqual([{ ...TIER, deadlineSeconds: 99, rule: { atLeast: 2 } }]);
      await seeText(page, 'is not yet shown to be safe');
    },
  }),
  dialogCase({
    name: 'Register a study',
    setUp: async () => ({ path: '/restarts' }),
    open: 'Register a study',
    async fill(dialog) {
      const type = async (fields: Record<string, string>) => {
        for (const [label, value] of Object.entries(fields))
          await dialog.getByLabel(label, { exact: true }).fill(value);
      };
      await type({ Name: 'stuck', Runtime: 'v1', Tasks: 'close', 'Budget, in calls': '2000' });
      await type({ 'Decide after these calls': '1,200', 'Runs of each task': '1.000' });
      await press(dialog, 'Register');
      await seeText(dialog, 'with a comma and a space between them', 'in digits alone');
      await type({ 'Decide after these calls': '16, 1200', 'Runs of each task': '1000' });
    },
    meanwhile: (colleague) => colleague.register('newcomer'),
    effect: 'StudyRegistered',
    async after(_, admin) {
      expect(await admin.ask('{ study(name: "stuck") { at sampleSize } }')).toEqual({
        at: [16, 1200],
        sampleSize: 1000,
      });
    },
  }),
  dialogCase({
    name: 'Cancel study',
    async setUp(admin) {
      await registerMonitor(admin, 'a');
      await mutate(admin, TRIAL);
      return { path: '/restarts' };
    },
    open: 'Cancel study coin',
    meanwhile: (colleague) => mutate(colleague, 'cancelStudy(name: "coin", reason: "A mistake") { name }'),
    conflict: /colleague cancelled the study coin/,
    isThenGone: true,
    effect: 'StudyCancelled',
    after: (page) => seeText(page, 'It was cancelled before any outcome', 'Typed with care'),
  }),
  dialogCase({
    name: 'Demote',
    async setUp(admin) {
      const payer = await admin.agentWith('payer', ['CALL', 'tool:*']);
      const maturity = { tolerance: 0.4, alpha: 0.9 };
      await admin.setPolicy({
        tiers: [{ name: 'payments', match: ['tool:pay'], review: 'untilMature', maturity }],
      });
      await review(admin, (await payer.propose({ tool: 'pay' })).id);
      return { path: '/agents/payer' };
    },
    open: 'Demote',
    meanwhile: (colleague) =>
      mutate(colleague, 'demote(agent: "payer", tier: "payments", reason: "r") { status }'),
    conflict: /colleague/,
    isThenGone: true,
    effect: 'DemotionOrdered',
  }),
];
