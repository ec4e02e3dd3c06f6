import { Refusal } from '@docket/events';
import { getOwn, jsonEqual } from '@docket/json';
import type { Caller } from '../../core/workspaces/caller';
import type { Workspace } from '../../core/workspaces/workspaces';
import { inOrder } from '../incidents/leaves';
import { countReport } from './counting/count-report';
import { isRevisedSince } from './counting/method';
import { Tally } from './counting/tally';
import type { MadeReport } from './made-reports';
import { findSubject } from './pin';

/** The last one, so that paging through it counts only once. */
const latest = new WeakMap<Workspace, { name: string; positions: number[] }>();

/** The positions of all the events behind one figure, in order. */
export async function traceFigure(caller: Caller, { id, data }: MadeReport, key: string): Promise<number[]> {
  const { workspace } = caller;
  const issued = getOwn(data.figures, key);
  const { events = 0, first = [] } = issued ?? {};
  if (events === first.length) return inOrder(first);

  const name = JSON.stringify([id, data.checkpoint, key]);
  const known = latest.get(workspace);
  if (known?.name === name) return known.positions;
  return workspace.replays.run(caller.principal.id, async () => {
    const tally = new Tally(key);
    const subject = await findSubject(caller, data);
    await countReport(
      { workspace, views: workspace.views, pin: data, tally, pace: caller.workspace.pacer.begin() },
      subject,
    );
    if (isRevisedSince(data.method, key) && !jsonEqual(issued, getOwn(tally.all(), key))) {
      throw new Refusal(
        'CONFLICT',
        'This release counts that figure in another way than the one that issued the report. Issue a new report to trace it.',
      );
    }
    const positions = inOrder(tally.traced);
    latest.set(workspace, { name, positions });
    return positions;
  });
}
