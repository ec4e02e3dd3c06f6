// `docket connect` gives a pack to agents that no manifest lists. A prune must say what it does to them.
import { GROUP_PREFIX } from '@docket/events';
import type { WorkspaceState } from '../../model/state';
import type { Manifest } from './manifest-format';
import type { ManifestPlan } from './manifest-plan';
import { grantsOfPack, PACK_NAMES } from './packs';

export function notesOnLostPacks(
  state: WorkspaceState,
  { packs }: Manifest,
  { steps }: ManifestPlan,
): string[] {
  const ended = steps.flatMap(({ payload }) =>
    payload.type === 'GrantEnded' ? (state.grants.get(payload.data.grant) ?? []) : [],
  );
  return PACK_NAMES.flatMap((use) => {
    // By its messages, which change less from one version to the next than its conditions do.
    const messages = new Set(grantsOfPack({ use, to: '' }).flatMap(({ message }) => message ?? []));
    const losers = new Set(ended.filter(({ message = '' }) => messages.has(message)).map(({ to }) => to));
    const keepers = new Set((packs ?? []).filter((pack) => pack.use === use).map(({ to }) => to));
    return [...losers].flatMap((loser) => {
      const groups = (state.principals.get(loser)?.groups ?? []).map((group) => GROUP_PREFIX + group);
      if ([loser, ...groups].some((name) => keepers.has(name))) return [];
      const others = groups.length > 0 ? `, or give it to ${groups.join(' or ')}` : '';
      return `${loser} loses the pack ${use}, which this manifest does not give it. Its calls are then denied, or run without those rules where another grant allows them. To keep it, list { use: ${use}, to: ${loser} } under "packs"${others}.`;
    });
  });
}
