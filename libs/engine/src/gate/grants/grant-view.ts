import type { Grant as GrantView, GrantInput } from '@docket/contract';
import { decodeEvent, type GrantTerms } from '@docket/events';
import { grantFrom, type Grant } from '@docket/kernel';
import { withoutNulls } from '../../core/reading/inputs';
import type { Workspace } from '../../core/workspaces/workspaces';

export function grantView(grant: Grant): GrantView {
  return { ...grant, id: String(grant.id), version: grant.id, replaces: grant.replaces?.toString() };
}

export function termsOf(input: GrantInput): GrantTerms {
  const { to, effect = 'ALLOW', access, resource, when, message, expiresAt } = withoutNulls(input);
  return { to, effect, access, resource, when, message, expiresAt };
}

/** Grants by id, ended or not. A grant never changes, so one still in force needs no read. */
export async function loadGrants({ ledger }: Workspace, ids: number[]): Promise<GrantView[]> {
  const { grants: inForce } = ledger.unsettledState;
  const grants = ids.flatMap((id) => inForce.get(id) ?? []);
  if (grants.length === ids.length) return grants.map(grantView);
  const events = (await ledger.history.readAt(ids)).map(decodeEvent);
  return events.flatMap((event) => (event.type === 'GrantIssued' ? grantView(grantFrom(event)) : []));
}
