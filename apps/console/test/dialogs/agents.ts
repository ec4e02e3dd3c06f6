import { card } from '@test/aap';
import type { Api } from '@test/api';
import type { Page } from 'playwright-core';
import { press, takeKey } from '../support/console';
import { dialogCase } from '../support/dialogs';

function payer(prepare?: (admin: Api) => Promise<unknown>) {
  return async (admin: Api) => {
    await admin.register('payer');
    await prepare?.(admin);
    return { path: '/agents/payer' };
  };
}

function setCard(api: Api, limits: object = {}) {
  const mutation =
    'mutation ($card: JSON!) { setCard(agent: "payer", card: $card, reason: "test") { position } }';
  return api.ask(mutation, { card: card(limits) });
}

const setMode = (api: Api, mode: string) =>
  api.ask(`mutation { setMode(principal: "payer", mode: ${mode}, reason: "test") { id } }`);
const setGroups = (api: Api, id: string) =>
  api.ask(`mutation { updatePrincipal(principal: "${id}", groups: ["theirs"], reason: "test") { id } }`);
const replaceKey = (api: Api) => api.ask('mutation { rotateKey(principal: "payer") { key } }');

function keyWorksAs(id: string) {
  return async (page: Page, admin: Api) =>
    expect(await admin.withKey(await takeKey(page)).ask('{ me { id } }')).toEqual({ id });
}

export const cases = [
  dialogCase({
    name: 'Register',
    needsApproval: true,
    setUp: async () => ({ path: '/agents' }),
    open: 'Register',
    async fill(dialog) {
      await dialog.getByLabel('Id', { exact: true }).fill('payer');
      await dialog.getByLabel('Owner').selectOption('admin');
    },
    meanwhile: (colleague) => colleague.register('another'),
    effect: 'PrincipalRegistered',
    async after(page, admin) {
      await keyWorksAs('payer')(page, admin);
      expect(await admin.ask('{ principal(id: "payer") { owner } }')).toEqual({ owner: 'admin' });
    },
  }),
  dialogCase({
    name: 'Edit',
    setUp: payer(),
    open: 'Edit',
    fill: (dialog) =>
      dialog
        .getByLabel('Groups')
        .first()
        .fill('mine')
        .then(() => dialog.page().keyboard.press('Enter')),
    meanwhile: (colleague) => setGroups(colleague, 'payer'),
    conflict: /colleague set/,
    effect: 'PrincipalUpdated',
    after: async (_, admin) =>
      expect(await admin.ask('{ principal(id: "payer") { groups } }')).toEqual({
        groups: ['theirs', 'mine'],
      }),
  }),
  dialogCase({
    name: 'Suspend',
    setUp: payer(),
    open: 'Suspend',
    meanwhile: (colleague) => setGroups(colleague, 'payer'),
    effect: 'TransitionOrdered',
  }),
  dialogCase({
    name: 'Resume',
    setUp: payer((admin) => admin.order('suspend', 'payer')),
    open: 'Resume',
    meanwhile: (colleague) =>
      colleague.order('resume', 'payer').then(() => colleague.order('suspend', 'payer')),
    conflict: /colleague/,
    effect: 'TransitionOrdered',
  }),
  dialogCase({
    name: 'Revoke',
    setUp: payer(),
    open: 'Revoke',
    meanwhile: (colleague) => colleague.order('suspend', 'payer'),
    effect: 'TransitionOrdered',
  }),
  dialogCase({
    name: 'Put in shadow mode',
    setUp: payer(),
    open: 'Put in shadow mode',
    meanwhile: (colleague) => setMode(colleague, 'SHADOW').then(() => setMode(colleague, 'ENFORCE')),
    conflict: /colleague/,
    effect: 'ModeSet',
  }),
  dialogCase({
    name: 'Enforce',
    setUp: payer((admin) => setMode(admin, 'SHADOW')),
    open: 'Enforce',
    meanwhile: (colleague) => setGroups(colleague, 'payer'),
    effect: 'ModeSet',
  }),
  dialogCase({
    name: 'Replace key',
    setUp: payer(),
    open: 'Replace key',
    meanwhile: replaceKey,
    conflict: /colleague/,
    effect: 'KeyRotated',
    after: keyWorksAs('payer'),
  }),
  dialogCase({
    name: 'Replace key, with an overlap and an expiry',
    setUp: async (admin) => ({ path: '/agents/payer', old: await admin.register('payer') }),
    open: 'Replace key',
    async fill(dialog) {
      await dialog.getByLabel('The old key stops working').selectOption('In an hour');
      await dialog.getByLabel('The new key expires').selectOption('In 90 days');
    },
    meanwhile: (colleague) => colleague.register('another'),
    effect: 'KeyRotated',
    async after(page, admin, { old }) {
      await keyWorksAs('payer')(page, admin);
      const { keyIssuedAt, keyExpiresAt } = await old.ask('{ me { keyIssuedAt keyExpiresAt } }');
      expect(Math.round((Date.parse(keyExpiresAt) - Date.parse(keyIssuedAt)) / 86_400_000)).toBe(90);
      await page.getByText('Works until').waitFor();
    },
  }),
  dialogCase({
    name: 'Replace your own key',
    setUp: async (admin) => ({
      path: '/agents/admin',
      reader: await admin.register('reader', ['AUDITOR']),
      key: '',
    }),
    open: 'Replace key',
    fill: async (dialog, stage) => (stage.key ||= await dialog.locator('pre').innerText()),
    meanwhile: (colleague) => setGroups(colleague, 'admin'),
    conflict: /colleague/,
    effect: async (_, { reader }) =>
      (await reader.all('events(where: { types: ["KeyRotated"] },', 'position')).length,
    async after(page, admin, { key }) {
      expect(await takeKey(page)).toBe(key);
      expect(await admin.withKey(key).ask('{ me { id } }')).toEqual({ id: 'admin' });
    },
  }),
  dialogCase({
    name: 'Disable key',
    setUp: payer(),
    open: 'Disable key',
    meanwhile: replaceKey,
    effect: 'KeyDisabled',
  }),
  dialogCase({
    name: 'Set a card, from the example',
    setUp: payer(),
    open: 'Set a card',
    async fill(dialog) {
      await dialog.getByLabel('The card').fill('');
      await press(dialog, 'Start from an example');
    },
    meanwhile: (colleague) => setCard(colleague),
    conflict: /colleague/,
    effect: 'CardSet',
  }),
  dialogCase({
    name: 'Remove card',
    setUp: payer((admin) => setCard(admin)),
    open: 'Remove card',
    meanwhile: (colleague) => setCard(colleague, { forbidden_actions: ['wire'] }),
    conflict: /colleague/,
    effect: 'CardRemoved',
  }),
];
