import { join } from 'node:path';
import { Api } from '@test/api';
import { Desk } from '@test/desk';
import { ADMIN_KEY, runDocket, spawnServer } from '@test/process';
import { atEnd, describeAnyStore, scratchFolder, Storage } from '@test/stores';

const REFUNDS_IN_BUDGET = 100;

async function start({ folder, url }: Storage) {
  const server = await spawnServer(folder, { DOCKET_DATABASE_URL: url, DOCKET_SNAPSHOT_EVENTS: '50' });
  atEnd(() => server.stop('SIGKILL'));
  return server;
}

describeAnyStore('sessions and budgets', (kind) => {
  test('outlast kill -9 in a race, and their evidence replays after an erasure', async () => {
    const storage = await Storage.create(kind);
    const killed = await start(storage);
    let desk = await Desk.open(new Api(killed.url));
    await desk.call('warned', 'read_mail');
    await desk.run('known', 'look_up', {}, ['Quilla Zarn']);
    await desk.end('closed');
    const waiting = await desk.call('known', 'cancel');

    const answers = new Map<number, string>();
    const refundAll = () =>
      Promise.allSettled(
        Array.from({ length: 10 }, async (_, client) => {
          for (let n = client; n < 1.5 * REFUNDS_IN_BUDGET; n += 10) {
            const args = { to: 'Quilla Zarn', amount: 1 / REFUNDS_IN_BUDGET };
            const answer = await desk.tries(`s${client}`, 'refund', args, { requestId: `r${n}` });
            answers.set(n, answer);
            if (answers.size === REFUNDS_IN_BUDGET / 2) killed.child.kill('SIGKILL');
          }
        }),
      );
    await refundAll();
    await killed.exited;
    const acknowledged = [...answers];

    const { url } = await start(storage);
    desk = desk.at(url);
    await refundAll();
    expect([...answers]).toEqual(expect.arrayContaining(acknowledged));
    expect([...answers.values()].filter((each) => each === 'APPROVED')).toHaveLength(REFUNDS_IN_BUDGET);
    expect([...answers.values()].filter((each) => each === 'BUDGET')).toHaveLength(REFUNDS_IN_BUDGET / 2);
    expect([
      await desk.tries('warned', 'post'),
      await desk.tries('known', 'mail', { to: 'Quilla Zarn' }),
      await desk.tries('closed', 'post'),
      (await desk.post(`/calls/${waiting.id}/confirm`, { approve: true })).status,
    ]).toEqual(['FORBIDDEN', 'APPROVED', 'ERROR', 'APPROVED']);
    expect((await desk.expectReplay()).erased).toBe(0);

    await desk.admin.ask('mutation { erase(texts: ["Quilla Zarn"], reason: "asked") { events } }');
    const docket = async (...args: string[]) => {
      const { status, stdout } = await runDocket([...args, '--json'], {
        DOCKET_URL: url,
        DOCKET_KEY: ADMIN_KEY,
      });
      expect(status).toBe(0);
      return JSON.parse(stdout);
    };
    const { file, verifierKey } = await docket('export', '--out', join(scratchFolder(), 'evidence.jsonl'));
    const { replay } = await docket('verify', file, '--key', verifierKey, '--replay');
    expect(replay).toMatchObject({ diverged: 0, divergedInputs: 0, erased: 1.5 * REFUNDS_IN_BUDGET + 1 });
    // The command verifies an excerpt before it keeps it.
    await docket('export', '--proposal', waiting.id, '--out', join(scratchFolder(), 'excerpt.jsonl'));
  });
});
