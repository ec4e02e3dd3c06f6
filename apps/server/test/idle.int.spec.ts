import { setTimeout as sleep } from 'node:timers/promises';
import { jest } from '@jest/globals';
import { eventually } from '@test/api';
import { built } from '@test/built';
import { serve } from '@test/server';
import { describeEachStore } from '@test/stores';

describeEachStore('idle workspaces', (kind) => {
  test('ask the store and the views nothing', async () => {
    const server = await serve(kind);
    await Promise.all(Array.from({ length: 10 }, () => server.admin.newWorkspace()));
    const { SqliteWorkspace, PostgresWorkspace } = built(`libs/ledger/src/stores/${kind}-workspace`);
    const spies = [
      ...['tip', 'read', 'readAt', 'write', 'saveCheckpoint', 'latestCheckpoint'].map((method) =>
        jest.spyOn((SqliteWorkspace ?? PostgresWorkspace).prototype, method),
      ),
      jest.spyOn(built('libs/ledger/src/stores/sql-erasures').SqlErasures.prototype, 'latest'),
      jest.spyOn(built('libs/views/src/shares').Shares.prototype, 'run'),
    ];
    const callsDuring = async (work: () => Promise<unknown>) => {
      for (const spy of spies) spy.mockClear();
      await work();
      return spies.reduce((sum, spy) => sum + spy.mock.calls.length, 0);
    };
    try {
      expect(await callsDuring(() => server.admin.createTree('t', 1))).toBeGreaterThan(0);
      await eventually(async () => expect(await callsDuring(() => sleep(1100))).toBe(0));
    } finally {
      for (const spy of spies) spy.mockRestore();
    }
  });
});
