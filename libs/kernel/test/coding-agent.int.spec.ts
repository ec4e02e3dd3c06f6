import { realCalls } from '@test/real-calls';
import { describeWithShared, sharedPath, sharedText } from '@test/shared';
import { scratchFolder } from '@test/stores';
import { IS_THOROUGH } from '@test/thorough';
import { PackedAgent } from './packed-agent';

describeWithShared('the coding-agent pack', () => {
  const agent = new PackedAgent();

  test('answers the shared cases', () => {
    const cases = sharedText('cases/coding-agent.jsonl')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const context = { cwd: '/srv/app', root: '/srv/app' };
    const wrong = cases.filter(
      ({ tool, args, approved }) =>
        agent.decide(tool, args, context).code !== (approved ? undefined : 'FORBIDDEN'),
    );
    expect([cases.length > 40, wrong]).toEqual([true, []]);
  });

  test('stops as many real calls as the manual says', () => {
    const calls = realCalls(sharedPath('data/terminal-bench/trajectories.tar.gz'), scratchFolder());
    const counts: Record<string, number> = {};
    for (const { tool, args, context } of calls.filter(
      ({ args }) => IS_THOROUGH || /\brm -/.test(args.command),
    )) {
      const [rule = 'approved'] = agent.stoppedBy(tool, args, context);
      counts[rule] = (counts[rule] ?? 0) + 1;
    }
    const all = { approved: 11_399, deletion: 36, 'writing-outside': 24, secrets: 12, ERROR: 5 };
    expect(counts).toMatchObject(IS_THOROUGH ? all : { deletion: 36 });
  });
});
