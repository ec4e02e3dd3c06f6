import type { Count, Counter } from './counter';

export function countRestarts({ pin, state, tally }: Count): Counter {
  return {
    add({ type, position, data }, isInside) {
      // A verdict goes on driving advice, so one from before the period counts too.
      if (type === 'StudyCompleted' && (pin.incident === undefined ? position < state.size : isInside)) {
        tally.list('restarts/studies', position);
        for (const { verdict } of data.cells) tally.count(`restarts/verdict/${verdict}`, position);
      }
      if (type === 'AttemptRestarted' && isInside) {
        tally.count('restarts/all', position);
        tally.count(`restarts/basis/${data.basis}`, position);
      }
    },
  };
}
