import { jest } from '@jest/globals';
import { Calendar } from '@docket/kernel';
import { Gate } from '../../kernel/test/gate';
import { whileAllowed } from '../src/core/reading/downloads';

afterEach(() => void jest.useRealTimers());

test('a download ends when its key expires', async () => {
  jest.useFakeTimers();
  const gate = new Gate().register('auditor', ['AUDITOR']);
  const keyExpiresAt = new Date(gate.timeMs + 3000).toISOString();
  gate.record('admin', 'PrincipalUpdated', { principal: 'auditor', keyExpiresAt }, { reason: 'test' });
  const ledger = {
    read: async (look: any) => look(gate.state),
    get time() {
      return gate.time;
    },
    calendar: Calendar.of(gate.state),
    clock: {},
  };
  const principal = gate.state.principals.get('auditor')!;
  const caller: any = { workspace: { ledger }, principal, keyHash: principal.keyHash };
  async function* everyTwoSeconds() {
    for (const chunk of ['a', 'b', 'c']) {
      yield chunk;
      gate.timeMs += 2000;
      jest.advanceTimersByTime(2000);
    }
  }
  const sent: unknown[] = [];
  const download = async () => {
    for await (const chunk of whileAllowed(caller, everyTwoSeconds())) sent.push(chunk);
  };
  await expect(download()).rejects.toThrow(`That key expired at ${keyExpiresAt}`);
  expect(sent).toEqual(['a', 'b']);
});
