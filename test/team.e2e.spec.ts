import { serve } from '@test/server';
import { setUpTeam } from '@test/team';

test('the team finishes, with two wrong totals that no rule or check has caught', async () => {
  const { admin } = await serve('sqlite');
  const { run } = await setUpTeam(admin);
  expect(await run()).toContain('Checks oak: WRONG, worker-3 wrote 76 for 286');
  const { tasks } = await admin.treeValue('takings');
  const isWrong = ({ sales, total }: any) => total !== sales[0] + sales[1] + sales[2];
  expect(Object.keys(tasks).filter((shop) => isWrong(tasks[shop]))).toEqual(['cedar', 'hazel']);
});
