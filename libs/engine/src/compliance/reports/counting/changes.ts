import { isInput, SERVER_ACTOR, type LedgerEvent } from '@docket/events';
import { changeControlIn, isAdministrative } from '@docket/kernel';
import type { Count, Counter } from './counter';

/** More than other tables list, since an auditor samples from these. */
const LISTED = 500;

/** Who agreed to each change, and what was done by one person. */
export function countChanges({ pin, state, tally }: Count): Counter {
  let control: ReturnType<typeof changeControlIn>;
  let setAt: number[] = [];
  const list = (key: string, position: number): void =>
    void tally.cite(`changes/${key}`, position, LISTED).value++;

  function countInside(event: LedgerEvent): void {
    const { type, position, actor, data } = event;
    if (type === 'ChangeAccepted') {
      list('applied', position);
      if (!data.signedIn) tally.count('changes/byKeys', position);
    }
    if (type === 'ChangeRejected' || type === 'ChangeExpired') list('declined', position);
    if (type === 'PolicySet' && control && isWeaker(changeControlIn(data.document), control))
      list('weakened', position);
    if (!isInput(event) || actor === SERVER_ACTOR || event.data.change !== undefined) return;
    // A leaf says whether there was content, which tells an ordered restart from an advised one.
    if (
      !isAdministrative(state, { ...event, content: 'contentHash' in event ? {} : undefined } as typeof event)
    )
      return;
    list('alone', position);
    if (!control) tally.count('changes/uncontrolled', position);
  }

  return {
    add(event, isInside) {
      const { type, position, time, actor, data } = event;
      if (isInside) countInside(event);
      const isRecovery = actor === SERVER_ACTOR && (type === 'KeyRotated' || type === 'PolicySet');
      // It belongs to no incident, and bears on every one that it overlaps or follows.
      if (isRecovery && (isInside || (pin.incident !== undefined && time >= pin.span[0])))
        list('recoveries', position);
      if (type === 'PolicySet' && position < state.size)
        [control, setAt] = [changeControlIn(data.document), [position]];
    },
    finish() {
      tally.set('changes/people', control?.people ?? 0, control ? setAt : []);
      if (control?.signedIn) tally.set('changes/signedIn', 1, setAt);
    },
  };
}

function isWeaker(after: ReturnType<typeof changeControlIn>, before: NonNullable<typeof after>): boolean {
  return !after || after.people < before.people || (before.signedIn && !after.signedIn);
}
