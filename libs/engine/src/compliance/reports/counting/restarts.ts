import { studyCounts, verdictStatuses } from '@docket/kernel';
import type { Count, Counter } from './counter';

export const CELLS_LISTED = 40;

export function countRestarts({ pin, state, tally }: Count): Counter {
  const studies = [...state.studies.values()];
  const statuses = verdictStatuses(studies);
  let listed = 0;
  return {
    add({ type, position, data }, isInside) {
      // A verdict goes on driving advice, so one from before the period counts too, as does a cancellation.
      const bears = pin.incident === undefined ? position < state.size : isInside;
      if (type === 'StudyCompleted' && bears) {
        tally.list('restarts/studies', position);
        for (const [index, { verdict }] of data.cells.entries()) {
          const { status, by = '' } = statuses.get(data.study)?.[index] ?? {};
          if (status === 'IN_FORCE') tally.count(`restarts/verdict/${verdict}`, position);
          else tally.count('restarts/verdict/lapsed', position);
          if (listed++ < CELLS_LISTED) tally.set(`answers/cells/${data.study}/${index}/${status}/${by}`, 1);
        }
      }
      if (type === 'StudyCancelled' && bears) tally.list('restarts/cancelled', position);
      if (type === 'AttemptRestarted' && isInside) {
        tally.count('restarts/all', position);
        tally.count(`restarts/basis/${data.basis}`, position);
      }
    },
    finish() {
      if (pin.incident !== undefined) return;
      for (const [name, position] of studyCounts(studies)) tally.count(`answers/restarts/${name}`, position);
    },
  };
}
