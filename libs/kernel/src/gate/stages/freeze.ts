import { freezeOf } from '../../model/freezes';
import type { GateContext } from '../context/context';
import { Denial } from '../context/denial';

export function checkFreeze({ state, patch }: GateContext): void {
  if (patch && freezeOf(state, patch.action.tree)) throw freezeDenial(patch.action.tree);
}

export function freezeDenial(tree: string): Denial {
  const explanation = `The tree ${tree} is frozen. No patch is approved until an operator thaws it.`;
  return new Denial('FREEZE', 'CONFLICT', explanation);
}
