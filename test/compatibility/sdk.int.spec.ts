// The recording holds the requests of the real SDK of 0.1.0 as it guarded tools, each with an answer that it accepted:
// a claim whose first answer is lost, a second executor, a tool that fails, a denial, a review and a withdrawal.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { proposalsOf, requireReview } from '@test/agents';
import { serve } from '@test/server';

const RECORDING = JSON.parse(readFileSync(join(__dirname, 'sdk-0.1.0.json'), 'utf8'));

test('the SDK of 0.1.0 gets the answers that it needs to guard a tool', async () => {
  const { admin } = await serve('sqlite');
  const payer = await admin.agentWith('payer', ['CALL', 'tool:pay'], ['CALL', 'tool:wire']);
  await requireReview(admin, 'tool:wire');

  // An id is a position, which moves if a later release records more.
  const ids = new Map<string, string>();
  const asToday = (recorded: unknown) =>
    JSON.parse(JSON.stringify(recorded), (key, value) => {
      if (key === 'id') return ids.get(value);
      const mayDiffer = value !== null && ['deadline', 'explanation', 'message'].includes(key);
      return mayDiffer ? expect.any(String) : value;
    });
  for (const { by, query, variables, idempotencyKey, answer } of RECORDING) {
    const given = await (by === 'admin' ? admin : payer).send(query, asToday(variables), idempotencyKey);
    if (answer.data?.propose) ids.set(answer.data.propose.id, given.data.propose.id);
    expect(given).toMatchObject({ status: 200, ...asToday(answer) });
    expect('errors' in given).toBe('errors' in answer);
  }

  expect(await proposalsOf(payer, 'code outcome')).toEqual([
    { code: null, outcome: 'SUCCEEDED' },
    { code: null, outcome: 'FAILED' },
    { code: 'FORBIDDEN', outcome: null },
    { code: null, outcome: 'SUCCEEDED' },
    { code: 'WITHDRAWN', outcome: null },
  ]);
});
