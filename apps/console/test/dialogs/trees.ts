import type { Api } from '@test/api';
import type { Locator } from 'playwright-core';
import { seeText } from '../support/console';
import { dialogCase } from '../support/dialogs';

const NODE = '/trees/board?path=/tasks';

/** The agent "bad" has written to two tasks. */
async function board(admin: Api, path = NODE) {
  await admin.createTree('board', { tasks: { a: 'open', b: 'open' }, notes: 0 });
  const bad = await admin.agentWith('bad', ['READ REPLACE', 'tree:board/tasks']);
  const ids: string[] = [];
  for (const task of ['a', 'b']) {
    const patch = [{ op: 'replace', path: `/tasks/${task}`, value: 'spoilt' }];
    ids.push((await bad.propose({ tree: 'board', patch })).id);
  }
  return { path, ids };
}

const repair = (api: Api, path: string, value: unknown) =>
  api.ask('mutation ($patch: JSON!) { repairTree(tree: "board", patch: $patch, reason: "First") { plan } }', {
    patch: [{ op: 'replace', path, value }],
  });
const order = (api: Api, name: string) =>
  api.ask(`mutation { ${name}(tree: "board", reason: "First") { tree } }`);
const tasksOf = async (admin: Api) => (await admin.treeValue('board')).tasks;
const dryRunShown = (dialog: Locator) => dialog.locator('.dry-run .difference').waitFor();

export const cases = [
  dialogCase({
    name: 'Repair, by editing a value,',
    setUp: (admin) => board(admin),
    open: 'Repair',
    async fill(dialog) {
      const field = dialog.getByLabel('The value, as JSON');
      await field.fill(JSON.stringify({ ...JSON.parse(await field.inputValue()), a: 'mended' }));
      await dryRunShown(dialog);
    },
    meanwhile: (colleague) => repair(colleague, '/tasks/a', 'theirs'),
    conflict: 'Someone has changed /tasks/a',
    isForeseen: true,
    needsApproval: true,
    effect: 'TreeRepaired',
    async after(page, admin) {
      expect(await tasksOf(admin)).toEqual({ a: 'mended', b: 'spoilt' });
      await seeText(page.getByRole('region', { name: 'History' }), 'Repaired by admin', 'Typed with care');
    },
  }),
  dialogCase({
    name: 'Move',
    setUp: (admin) => board(admin),
    open: 'Move',
    async fill(dialog) {
      await dialog.getByLabel('New path').fill('/work');
      await seeText(dialog.getByRole('table'), 'tree:board/work');
    },
    meanwhile: (colleague) => colleague.grant({ to: 'bad', access: ['ADD'], resource: 'tree:board/tasks' }),
    conflict: 'no longer do just what you read',
    effect: 'NodeMoved',
    after: (page) =>
      seeText(page.getByRole('region', { name: 'History' }), 'Moved by admin', 'It was then at /tasks'),
  }),
  dialogCase({
    name: 'Undo chosen patches',
    setUp: (admin) => board(admin),
    async open(page, { ids }) {
      for (const id of ids) await page.getByLabel(`Choose decision ${id}`).check();
      await page.getByRole('button', { name: 'Undo 2 patches' }).click();
    },
    fill: dryRunShown,
    meanwhile: (colleague) => repair(colleague, '/tasks/b', 'theirs'),
    conflict: 'no longer do just what you read',
    effect: 'PatchesReverted',
    async after(page, admin) {
      expect(await tasksOf(admin)).toEqual({ a: 'open', b: 'theirs' });
      await seeText(page.getByRole('list', { name: 'Conflicts' }), '/tasks/b', 'Later repaired by colleague');
    },
  }),
  dialogCase({
    name: "Undo an agent's patches, while the tree changes elsewhere,",
    setUp: (admin) => board(admin, '/agents/bad'),
    open: 'Undo its patches',
    async fill(dialog) {
      await dialog.getByLabel('From', { exact: true }).fill('2020-01-01');
      await dryRunShown(dialog);
    },
    meanwhile: (colleague) => repair(colleague, '/notes', 1),
    effect: 'PatchesReverted',
    async after(page, admin) {
      expect(await admin.treeValue('board')).toEqual({ tasks: { a: 'open', b: 'open' }, notes: 1 });
      await seeText(page, 'Undid 2 patches in board');
    },
  }),
  dialogCase({
    name: 'Freeze',
    setUp: (admin) => board(admin),
    open: 'Freeze',
    meanwhile: (colleague) => repair(colleague, '/notes', 1),
    effect: 'TreeFrozen',
    after: (page) => seeText(page, 'This tree is frozen', /admin froze it on .*Typed with care/),
  }),
  dialogCase({
    name: 'Thaw',
    async setUp(admin) {
      const stage = await board(admin);
      await order(admin, 'freezeTree');
      return stage;
    },
    open: 'Thaw',
    async meanwhile(colleague) {
      await order(colleague, 'thawTree');
      await order(colleague, 'freezeTree');
    },
    conflict: /colleague/,
    effect: 'TreeThawed',
  }),
];
