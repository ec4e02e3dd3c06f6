// Typed text is kept in memory alone: the browser's storage could hold on to a secret, or to what is later erased.
import { useSession } from '../session/session';
import type { SessionStatus } from '../session/status';
import { Store, useStore } from '../store';

export const drafts = new Store(new Map<string, { owner: string; draft: unknown }>());

/** Whose a draft is. It comes back only for the same person in the same workspace. */
export function ownerOf({ me, workspace }: SessionStatus): string {
  return `${me.id} in ${workspace.name}`;
}

const unsavedChecks: (() => boolean)[] = [];

export function hasUnsavedWork(): boolean {
  return unsavedChecks.some((hasUnsaved) => hasUnsaved());
}

/** Has the browser ask before a reload or a closed tab loses something. */
export function warnBeforeLeaving(hasUnsaved: () => boolean): void {
  unsavedChecks.push(hasUnsaved);
}

addEventListener('beforeunload', (event) => {
  if (hasUnsavedWork()) event.preventDefault();
});

warnBeforeLeaving(() => drafts.get().size > 0);

/** State for text typed on a page, which outlasts going to another page and being signed out. */
export function useDraft<Draft>(name: string): [Draft | undefined, (draft: Draft | undefined) => void] {
  const owner = ownerOf(useSession());
  const key = `${name} of ${owner}`;
  const set = (draft: Draft | undefined): void => {
    const next = new Map(drafts.get());
    if (draft === undefined || draft === null) next.delete(key);
    else next.set(key, { owner, draft });
    drafts.set(next);
  };
  return [useStore(drafts).get(key)?.draft as Draft | undefined, set];
}
