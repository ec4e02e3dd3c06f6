import { DeniedError, DocketClient, type ClientOptions } from '@docket/client';
import { proposalsOf } from '@test/agents';
import { refusal, type Api } from '@test/api';
import { serve } from '@test/server';

let server: Api, admin: Api, agent: Api;
const onWarning = jest.fn();
beforeAll(async () => ({ admin: server } = await serve('sqlite')));
beforeEach(async () => {
  admin = await server.newWorkspace();
  agent = await admin.agentWith('support', ['CALL', 'tool:*']);
  onWarning.mockReset();
});

const client = (options: Partial<ClientOptions> = {}) =>
  new DocketClient({ url: agent.url, key: agent.key!, onWarning, ...options });
const deny = (tool: string, when: string, message?: string) =>
  admin.grant({ to: 'support', effect: 'DENY', access: ['CALL'], resource: `tool:${tool}`, when, message });

test('a conversation: sign in, look up, confirm, cancel and end', async () => {
  await admin.setPolicy({
    remember: [{ name: 'orders', match: ['tool:get_order'], key: 'args.id', value: 'result' }],
    tiers: [{ name: 'changes', match: ['tool:cancel'], confirm: true }],
  });
  const message = 'Look the order up first.';
  await deny('cancel', '!session.has("orders", args.id) || !session.userSaid(args.id)', message);
  const onConfirm = jest.fn().mockResolvedValue(true);
  const session = client().session({ context: async ({ tool }) => ({ about: tool }), onConfirm });
  const tools = session.guardAll({
    get_order: (_: { id: string }) => ({ status: 'pending' }),
    cancel: (_: { id: string }) => 'cancelled',
  });

  void session.recordMessage('user', 'Cancel W7, please');
  const denied = await tools.cancel({ id: 'W7' }).catch((error) => error);
  expect(denied).toBeInstanceOf(DeniedError);
  expect(denied.message).toMatch(/^Docket denied proposal \d+ \(FORBIDDEN\)\. Look the order up first\.$/);
  expect(denied.reasons).toMatchObject([{ stage: 'GRANTS', message }]);
  session.identify('ann');
  expect(() => session.identify('bob')).toThrow('someone else');
  await tools.get_order({ id: 'W7' });
  expect(await tools.cancel({ id: 'W7' })).toBe('cancelled');
  expect(onConfirm.mock.calls).toMatchObject([
    [{ tool: 'cancel', args: { id: 'W7' }, onBehalfOf: 'ann', context: { about: 'cancel' } }],
  ]);
  await session.end();
  await expect(tools.cancel({ id: 'W7' })).rejects.toMatchObject(refusal('DENIED', 'ERROR'));

  expect((await proposalsOf(agent, 'session onBehalfOf context result')).slice(0, 3)).toEqual([
    { session: session.id, onBehalfOf: null, context: { about: 'cancel' }, result: null },
    {
      session: session.id,
      onBehalfOf: 'ann',
      context: { about: 'get_order' },
      result: { status: 'pending' },
    },
    { session: session.id, onBehalfOf: 'ann', context: { about: 'cancel' }, result: null },
  ]);
  expect(onWarning).not.toHaveBeenCalled();
});
