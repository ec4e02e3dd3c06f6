// Typed text is kept in memory alone: the browser's storage could hold on to a secret, or to what is later erased.
import { useSession } from '../session/session';
import type { SessionStatus } from '../session/status';
import { Store, useStore } from '../store';

const drafts = new Store<Record<string, unknown>>({});

/** Whose a draft is. It comes back only for the same person in the same workspace. */
export function ownerOf({ me, workspace }: SessionStatus): string {
  return `${me.id} in ${workspace.name}`;
}

/** Has the browser ask before a reload or a closed tab loses something. */
export function warnBeforeLeaving(hasUnsaved: () => boolean): void {
  addEventListener('beforeunload', (event) => {
    if (hasUnsaved()) event.preventDefault();
  });
}

warnBeforeLeaving(() => Object.values(drafts.get()).some((draft) => draft !== undefined));

/** State for text typed on a page, which outlasts going to another page and being signed out. */
export function useDraft<Draft>(name: string): [Draft | undefined, (draft: Draft | undefined) => void] {
  const key = `${name} of ${ownerOf(useSession())}`;
  return [
    useStore(drafts)[key] as Draft | undefined,
    (draft) => drafts.set({ ...drafts.get(), [key]: draft }),
  ];
}
