import type { Api } from '@test/api';
import type { Locator, Page } from 'playwright-core';
import { press } from '../support/console';
import { dialogCase } from '../support/dialogs';

const REASON = 'reason: "test"';
const NOTIFY = ['recordNotification', 'input: { name: "The vendor", recipient: AUTHORITY }'] as const;
const CLOSE = ['closeIncident', 'resolution: "test"'] as const;
const HOLD = ['placeLegalHold', REASON] as const;

const today = () => new Date().toLocaleDateString('sv');

function act(api: Api, id: string, field: string, rest: string) {
  return api.ask(`mutation { ${field}(incident: "${id}", ${rest}) { notifications { position } } }`);
}

/** Opens an incident, and does one thing to it. */
const withIncident = (first?: readonly [string, string]) => async (admin: Api) => {
  await admin.register('payer');
  const { id } = await admin.ask(
    'mutation { openIncident(input: { title: "t", scope: { agents: ["payer"] } }) { id } }',
  );
  const notification = first && (await act(admin, id, ...first)).notifications[0]?.position;
  return { path: `/incidents/${id}?view=record`, id: id as string, notification };
};
const doing =
  (field: string, rest: string) =>
  (colleague: Api, { id }: { id: string }) =>
    act(colleague, id, field, rest);
const correcting = (colleague: Api, { id, notification }: { id: string; notification: number }) =>
  act(
    colleague,
    id,
    'correctNotification',
    `notification: ${notification}, input: { name: "Acme" }, ${REASON}`,
  );
const setRetention = (api: Api, days: number) =>
  api.ask(`mutation { setRetention(days: ${days}, ${REASON}) { days } }`);
const read = (admin: Api, id: string, fields: string) => admin.ask(`{ incident(id: "${id}") { ${fields} } }`);

function afterDryRun(label: string, text: string, button: string) {
  return async (page: Page) => {
    await page.getByLabel(label).fill('');
    await page.getByLabel(label).fill(text);
    await press(page, 'Dry run');
    await press(page, button);
  };
}

async function tellAuthority(dialog: Locator) {
  await dialog.getByLabel('Who was told').fill('The authority');
  await dialog.getByLabel('Who they are').selectOption('AUTHORITY');
  await dialog.getByLabel('When they were told').fill(today());
  await dialog.getByLabel('A complete report').check();
}

export const cases = [
  dialogCase({
    name: 'Open an incident',
    setUp: async () => ({ path: '/incidents' }),
    open: 'Open an incident',
    async fill(dialog) {
      await dialog.getByLabel('Title').fill('A wrong payment');
      await dialog.getByLabel('From').fill('2020-01-31');
    },
    meanwhile: (colleague) => withIncident()(colleague),
    effect: 'IncidentOpened',
  }),
  dialogCase({
    name: 'Add a note',
    setUp: withIncident(),
    open: 'Add a note',
    meanwhile: doing(...CLOSE),
    effect: 'IncidentNoted',
  }),
  dialogCase({
    name: 'Change scope',
    setUp: withIncident(),
    open: 'Change scope',
    fill: (dialog) => dialog.getByLabel('From').fill('2020-01-31'),
    meanwhile: doing('scopeIncident', `scope: { tools: ["pay"] }, ${REASON}`),
    conflict: /colleague/,
    effect: 'IncidentScoped',
    after: async (_, admin, { id }) =>
      expect((await read(admin, id, 'scope { tools since }')).scope).toEqual({
        tools: ['pay'],
        since: new Date(2020, 0, 31).toISOString(),
      }),
  }),
  dialogCase({
    name: 'Assess',
    setUp: withIncident(['assessIncident', `seriousness: SERIOUS, ${REASON}`]),
    open: 'Assess',
    fill: (dialog) => dialog.getByLabel('Seriousness').selectOption('DEATH'),
    meanwhile(colleague, { id }) {
      const awareAt = new Date(Date.now() - 20 * 86_400_000).toISOString();
      return act(colleague, id, 'assessIncident', `seriousness: SERIOUS, awareAt: "${awareAt}", ${REASON}`);
    },
    conflict: /colleague/,
    effect: 'IncidentAssessed',
    after: async (_, admin, { id }) =>
      expect(await read(admin, id, 'seriousness notificationStatus')).toEqual({
        seriousness: 'DEATH',
        notificationStatus: 'OVERDUE',
      }),
  }),
  dialogCase({
    name: 'Record a notification',
    setUp: withIncident(),
    open: 'Record a notification',
    fill: tellAuthority,
    meanwhile: doing(...NOTIFY),
    conflict: /colleague/,
    effect: 'IncidentNotified',
  }),
  dialogCase({
    name: 'Correct a notification',
    setUp: withIncident(NOTIFY),
    open: 'Correct',
    fill: (dialog) => dialog.getByLabel('Who they are').selectOption('PROVIDER'),
    meanwhile: correcting,
    conflict: /colleague/,
    effect: 'NotificationCorrected',
    after: async (_, admin, { id }) =>
      expect(await read(admin, id, 'notifiedAt notifications { name recipient }')).toEqual({
        notifiedAt: null,
        notifications: [{ name: 'Acme', recipient: 'PROVIDER' }],
      }),
  }),
  dialogCase({
    name: 'Withdraw a notification',
    setUp: withIncident(NOTIFY),
    open: 'Withdraw',
    meanwhile: correcting,
    conflict: /colleague/,
    effect: 'NotificationWithdrawn',
  }),
  dialogCase({
    name: 'Keep a what-if',
    async setUp(admin) {
      const payer = await admin.agentWith('payer', ['CALL', 'tool:pay']);
      await payer.propose({ tool: 'pay' });
      const { id } = await admin.ask(
        'mutation { openIncident(input: { title: "t", scope: { tools: ["pay"] } }) { id } }',
      );
      return { path: `/incidents/${id}`, id, payer };
    },
    async open(page) {
      await page.getByLabel('Suppose that').selectOption('end');
      await page.getByLabel('Grant', { exact: true }).selectOption({ index: 1 });
      await press(page, 'Decide again');
      await press(page, 'Keep in this incident');
    },
    meanwhile: (_, { payer }) => payer.propose({ tool: 'pay' }),
    conflict: 'no longer the one that you read',
    effect: 'WhatIfKept',
    after: async (_, admin, { id }) =>
      expect((await read(admin, id, 'whatIfs { decisions changed }')).whatIfs).toEqual([
        { decisions: 2, changed: 2 },
      ]),
  }),
  dialogCase({
    name: 'Place a hold',
    setUp: withIncident(),
    open: 'Place hold',
    meanwhile: doing(...HOLD),
    conflict: /colleague/,
    isThenGone: true,
    effect: 'LegalHoldPlaced',
  }),
  dialogCase({
    name: 'Release a hold',
    setUp: withIncident(HOLD),
    open: 'Release hold',
    async meanwhile(colleague, { id }) {
      await act(colleague, id, 'releaseLegalHold', REASON);
      await act(colleague, id, ...HOLD);
    },
    conflict: /colleague/,
    effect: 'LegalHoldReleased',
  }),
  dialogCase({
    name: 'Close an incident',
    setUp: withIncident(),
    open: 'Close incident',
    meanwhile: doing(...CLOSE),
    conflict: /colleague/,
    isThenGone: true,
    effect: 'IncidentClosed',
  }),
  dialogCase({
    name: 'Reopen an incident',
    setUp: withIncident(CLOSE),
    open: 'Reopen',
    async meanwhile(colleague, { id }) {
      await act(colleague, id, 'reopenIncident', REASON);
      await act(colleague, id, ...CLOSE);
    },
    conflict: /colleague/,
    effect: 'IncidentReopened',
  }),
  dialogCase({
    name: 'Make a report',
    setUp: async () => ({ path: '/reports' }),
    open: 'Make a report',
    fill: (dialog) => dialog.getByLabel('First day').fill('2020-01-31'),
    meanwhile: (colleague) => colleague.register('payer'),
    effect: 'ReportIssued',
  }),
  dialogCase({
    name: 'Make an audit package',
    setUp: async () => ({ path: '/reports' }),
    open: 'Audit package',
    fill: (dialog) => dialog.getByLabel('Seed').fill('chosen by the auditor'),
    meanwhile: (colleague) => colleague.register('payer'),
    effect: 'ReportIssued',
  }),
  dialogCase({
    name: "Gather a person's data",
    setUp: async () => ({ path: '/reports/personal-data' }),
    async open(page) {
      await page.getByLabel('Their ids').fill('u7');
      await page.getByRole('button', { name: 'Gather', exact: true }).click();
    },
    meanwhile: (colleague) => colleague.register('payer'),
    effect: async (admin) => (await admin.ask('{ jobs { id } }')).length,
  }),
  dialogCase({
    name: 'Erase',
    needsApproval: true,
    async setUp(admin) {
      await admin.createTree('first', { by: 'Mara Quill' });
      return { path: '/reports/erasure' };
    },
    open: afterDryRun('Texts to erase', 'Mara Quill', 'Erase'),
    meanwhile: (colleague) => colleague.createTree('second', { by: 'Mara Quill' }),
    conflict: 'Nothing was erased',
    isThenGone: true,
    effect: 'ContentErased',
  }),
  dialogCase({
    name: 'Set retention',
    setUp: async () => ({ path: '/reports/retention' }),
    open: afterDryRun('Days to keep content', '200', 'Set period'),
    meanwhile: (colleague) => setRetention(colleague, 3650),
    conflict: /colleague/,
    effect: 'RetentionSet',
  }),
  dialogCase({
    name: 'Turn retention off',
    async setUp(admin) {
      await setRetention(admin, 200);
      return { path: '/reports/retention' };
    },
    open: 'Turn off',
    meanwhile: (colleague) => setRetention(colleague, 300),
    conflict: /colleague/,
    effect: 'RetentionSet',
  }),
];
