import { badInputAt } from '@docket/events';
import type { WorkspaceState } from '../../model/state';

/** Following owners must always end at someone who can answer for the principal. */
export function checkOwner({ principals }: WorkspaceState, id: string, ownerId: string | undefined): void {
  if (ownerId === undefined) return;
  if (ownerId === id) throw badInputAt(['owner'], `${id} cannot own itself`);
  const owner = principals.get(ownerId);
  if (!owner) throw badInputAt(['owner'], `there is no principal ${JSON.stringify(ownerId)}`);
  if (owner.roles.includes('AGENT'))
    throw badInputAt(['owner'], `${ownerId} is an AGENT, which cannot answer for another principal`);
  if (owner.ownStanding === 'REVOKED') throw badInputAt(['owner'], `${ownerId} is REVOKED`);
  for (let above = owner.owner; above !== undefined; above = principals.get(above)?.owner) {
    if (above === id) throw badInputAt(['owner'], `${id} owns ${ownerId}, so that would make a circle`);
  }
}
