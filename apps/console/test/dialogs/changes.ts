import type { Api } from '@test/api';
import { approve, request } from '@test/changes';
import { press, seeText } from '../support/console';
import { dialogCase } from '../support/dialogs';

const SESSIONS = { sessions: { idleSeconds: 600 } };

async function controlled(admin: Api) {
  const [colleague, author] = [
    await admin.register('colleague', ['ADMIN']),
    await admin.register('ana', ['OPERATOR']),
  ];
  await admin.register('payer');
  await admin.setPolicy({ changeControl: { people: 2 } });
  return { path: '/changes', colleague, author };
}

async function requested(admin: Api) {
  const stage = await controlled(admin);
  const { id } = await request(stage.author, { manifest: { trees: { books: { total: 1 } } } });
  return { ...stage, id, path: `/changes/${id}` };
}

const changePolicy = async (colleague: Api, { author }: { author: Api }) =>
  approve(colleague, await request(author, { manifest: { policy: SESSIONS } }));

export const cases = [
  dialogCase({
    name: 'Turn on change control',
    setUp: async () => ({ path: '/changes' }),
    open: 'Turn on',
    meanwhile: (colleague) => colleague.setPolicy(SESSIONS),
    conflict: /colleague/,
    effect: 'PolicySet',
    async after(page, admin) {
      await seeText(page, 'Change control is on: a change needs 2 people');
      expect(await admin.ask('{ policy { document } }')).toEqual({
        document: { ...SESSIONS, changeControl: { people: 2, signedIn: false } },
      });
    },
  }),
  dialogCase({
    name: 'Ask to turn off change control',
    setUp: (admin) => controlled(admin),
    open: 'Turn off',
    meanwhile: changePolicy,
    conflict: /ana/,
    effect: 'ChangeRequested',
    after: (page) => seeText(page, /^remove .*changeControl/, 'You asked for this change'),
  }),
  dialogCase({
    name: "Resume, where the stop is a colleague's,",
    async setUp(admin) {
      const stage = await controlled(admin);
      await stage.author.order('suspend', 'payer');
      return { ...stage, path: '/agents/payer' };
    },
    async open(page) {
      await press(page, 'Resume');
      await seeText(page, 'This may need approval');
      await page.getByLabel('Reason').fill('Typed once');
      await page.getByRole('dialog').getByRole('button', { name: 'Resume' }).dblclick({ delay: 100 });
      await seeText(page, 'This was not done, because it needs approval');
      expect(await page.getByLabel('Reason').inputValue()).toBe('Typed once');
    },
    meanwhile: (colleague) => colleague.order('halt'),
    effect: 'ChangeRequested',
    after: (page) => seeText(page, 'resume payer', 'Typed with care'),
  }),
  dialogCase({
    name: 'Approve a change',
    setUp: (admin) => requested(admin),
    open: 'Approve',
    fill: (dialog) => seeText(dialog, 'Yours is the last approval', 'tree books', 'total'),
    meanwhile: async (colleague, { author }) =>
      approve(colleague, await request(author, { manifest: { trees: { books: 2 } } })),
    conflict: /is stale/,
    isForeseen: true,
    isThenGone: true,
    effect: 'TreeCreated',
    after: (page) => seeText(page, 'It was approved and applied', '2 of the 2 that it needs have agreed'),
  }),
  dialogCase({
    name: 'Reject a change',
    setUp: (admin) => requested(admin),
    open: 'Reject',
    meanwhile: approve,
    conflict: 'was applied',
    isForeseen: true,
    isThenGone: true,
    effect: 'ChangeRejected',
    after: (page) => seeText(page, 'It was turned down', 'Typed with care'),
  }),
];
