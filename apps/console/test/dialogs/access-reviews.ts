import type { Api } from '@test/api';
import { press, seeText } from '../support/console';
import { dialogCase } from '../support/dialogs';

async function startReview(admin: Api) {
  await admin.register('payer');
  const grants: string[] = [];
  for (const resource of ['tool:pay', 'tool:refund'])
    grants.push((await admin.grant({ to: 'payer', access: ['CALL'], resource })).id);
  const { id } = await admin.ask('mutation { startAccessReview(title: "Spring", kinds: [ALLOW]) { id } }');
  return { id, grants, path: `/access-reviews/${id}` };
}

function rejectFirst(colleague: Api, { id, grants }: { id: string; grants: string[] }) {
  return colleague.ask(
    `mutation { decideAccess(review: ${id}, rows: [${grants[0]}], verdict: END, reason: "First") { id } }`,
  );
}

export const cases = [
  dialogCase({
    name: 'Start an access review',
    setUp: async () => ({ path: '/access-reviews' }),
    open: 'Start a review',
    fill: (dialog) => dialog.getByLabel('Title').fill('Spring'),
    meanwhile: (colleague) => colleague.register('payer'),
    effect: 'AccessReviewStarted',
    after: (page) => seeText(page, '2 rows wait for your verdict', 'Your own access'),
  }),
  dialogCase({
    name: 'Keep several rows',
    setUp: startReview,
    async open(page) {
      await seeText(page, 'tool:refund');
      for (const name of ['Select the undecided', 'Keep selected']) await press(page, name);
    },
    meanwhile: rejectFirst,
    conflict: /colleague rejected grant/,
    effect: 'AccessDecided',
    after: (page) => seeText(page, 'Of 2 rows: 2 kept'),
  }),
  dialogCase({
    name: 'Close an access review',
    setUp: startReview,
    open: 'Close review',
    async fill(dialog) {
      await seeText(dialog, 'recorded as not reviewed');
      await dialog.getByLabel('Close with rows that are not reviewed').check();
    },
    meanwhile: rejectFirst,
    conflict: /no longer the plan/,
    effect: 'AccessReviewClosed',
    after: (page) => seeText(page, 'Closed with 1 ended, 1 not reviewed'),
  }),
  dialogCase({
    name: 'Cancel an access review',
    setUp: startReview,
    open: 'Cancel review',
    meanwhile: (colleague, { id }) =>
      colleague.ask(`mutation { cancelAccessReview(id: ${id}, reason: "First") { id } }`),
    conflict: /colleague cancelled/,
    isThenGone: true,
    effect: 'AccessReviewCancelled',
  }),
];
