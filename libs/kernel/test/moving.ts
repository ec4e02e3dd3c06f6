import { parsePointer } from '@docket/json';
import { planMove, stepsOfMove } from '../src';
import type { Gate } from './gate';

/** Records a move in the tree `t` as the server does, and gives the events. */
export function move(gate: Gate, from: string, to: string, actor = 'admin') {
  const plan = planMove(
    gate.state,
    { tree: 't', from: parsePointer(from)!, to: parsePointer(to)! },
    gate.time,
  );
  return stepsOfMove(plan, 'Tidier', () => 'As first given').flatMap(({ type, data, content }) =>
    gate.record(actor, type, data, content),
  );
}
