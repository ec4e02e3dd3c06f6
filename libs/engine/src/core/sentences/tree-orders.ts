import type { DataOf } from '@docket/events';
import type { Namer } from './phrases';
import { listed, patchInWords, shorten } from './words';

const PROPOSALS_TOLD = 5;

/** "3 patches by worker-2 in the tree work", with what stays and what is waived. */
export function revertInWords(data: DataOf<'PatchesReverted'>, who: Namer): string {
  const { tree, reverted, conflicted, agent, waived } = data;
  const ids = reverted.length > PROPOSALS_TOLD ? '' : ` (${listed(reverted.map(String))})`;
  return [
    `${patchesInWords(reverted.length)}${ids}${agent === undefined ? '' : ` by ${who(agent)}`} in the tree ${tree}`,
    conflicted.length === 0
      ? ''
      : `, leaving what others had changed since in ${patchesInWords(conflicted.length)}`,
    waiverInWords(waived),
  ].join('');
}

export function patchesInWords(count: number): string {
  return `${count.toLocaleString('en')} ${count === 1 ? 'patch' : 'patches'}`;
}

export function waiverInWords(waived: readonly string[] = []): string {
  return waived.length === 0
    ? ''
    : `, waiving the invariant${waived.length > 1 ? 's' : ''} ${listed(waived)}`;
}

/** The places are content, which may be kept from the reader. */
export function moveInWords(tree: string, patch: unknown): string {
  const [{ from, path } = {}] = Array.isArray(patch) ? (patch as { from?: string; path?: string }[]) : [];
  const node =
    from === undefined || path === undefined ? 'a node' : `${shorten(from, 200)} to ${shorten(path, 200)}`;
  return `${node} in the tree ${tree}`;
}

/** Nothing where the content is kept from the reader. */
export function patchTold(patch: unknown): string {
  return patch === undefined ? '' : `: ${patchInWords(patch)}`;
}
