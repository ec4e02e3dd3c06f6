// The rules that a connected agent is under.
import type { Grant } from '@docket/client';
import { grantsOfPack } from '@docket/kernel';
import { allPages, PAGE_INFO, type Page } from '../../pages';
import type { Identity } from './identity';

export const PACK = 'coding-agent';
/** Each agent that `connect` registers is in it, so that one line of a team's manifest covers them all. */
export const GROUP = 'docket-connect';

const GRANTS = `query ($after: String) {
  grants(first: 200, after: $after) { nodes { effect resource when } ${PAGE_INFO} }
}`;

export function packManifest(agent: string): object {
  return { packs: [{ use: PACK, to: agent }] };
}

/** How many of the pack's grants there are, and how many do not bind this agent, by itself or through a group. */
export async function countPack({ client, me }: Identity): Promise<{ all: number; missing: number }> {
  const held = await allPages(
    async (after) => (await client.request<{ grants: Page<Grant> }>(GRANTS, { after })).grants,
  );
  const wanted = grantsOfPack({ use: PACK, to: me.id });
  const isHeld = ({ effect, resource, when }: (typeof wanted)[number]): boolean =>
    held.some(
      (grant) => grant.effect === effect && grant.resource === resource && (grant.when ?? undefined) === when,
    );
  return { all: wanted.length, missing: wanted.filter((terms) => !isHeld(terms)).length };
}
