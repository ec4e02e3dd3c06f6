import { hash } from 'node:crypto';
import type { WhatIf as WhatIfInput } from '@docket/contract';
import { decodeEvent, GROUP_PREFIX, Refusal, refusingAt, type GrantTerms } from '@docket/events';
import type { Json } from '@docket/json';
import {
  bearsOn,
  placesOf,
  emptyState,
  isActiveAdmin,
  isHeldBy,
  parseResource,
  planManifest,
  readWhatIfRules,
  refuseUnfitValue,
  registeredMonitors,
  rehearse,
  Replayer,
  type WhatIf,
  type WorkspaceState,
} from '@docket/kernel';
import type { Steps } from '@docket/ledger';
import { matchingEvents } from '@docket/views';
import type { Limits } from '../../core/config/limits';
import { withoutNulls } from '../../core/reading/inputs';
import { proposedTools, suggestion, unknownName } from '../../core/reading/known-names';
import { toPosition } from '../../core/reading/paging';
import type { StateAtTime } from '../../core/reading/read-state';
import type { Caller } from '../../core/workspaces/caller';
import { termsOf } from '../../gate/grants/grant-view';
import { checkPolicyLimits } from '../../gate/policy/policy-limits';

/** Refuses any name that the workspace does not know: it would flip nothing, and so look like a harmless change. */
export async function readWhatIf(caller: Caller, input: WhatIfInput, limits: Limits): Promise<WhatIf> {
  const { ledger } = caller.workspace;
  const { manifest, prune, ...parts } = withoutNulls(input);
  for (const [name, value] of Object.entries({ manifest, rules: parts.rules }))
    refuseUnfitValue(name, value, limits.jsonDepth);
  if (manifest !== undefined) {
    if (Object.keys(parts).length > 0)
      throw new Refusal('BAD_INPUT', 'whatIf.manifest cannot be joined with other changes.');
    return ledger.readInSteps(
      (state, time) => changesIn(manifest, prune ?? false, { state, time }, limits),
      caller.principal.id,
    );
  }
  if (prune) throw new Refusal('BAD_INPUT', 'whatIf.prune needs a manifest.');

  const { policy, addGrants = [], endGrants: ids = [], rules = [] } = parts;
  if (policy !== undefined) checkPolicyLimits(policy, limits);
  const events = (await ledger.history.readAt(ids.flatMap((id) => toPosition(id) ?? []))).map(decodeEvent);
  const endGrants = events.filter(({ type }) => type === 'GrantIssued').map(({ position }) => position);
  const unknown = ids.find((id) => !endGrants.includes(Number(id)));
  if (unknown !== undefined)
    throw new Refusal('NOT_FOUND', `whatIf.endGrants: there is no grant ${unknown}.`);

  const checked = await ledger.read((state) => {
    const whatIf = {
      policy,
      addGrants: addGrants.map(termsOf),
      endGrants,
      rules: readWhatIfRules(state, policy, rules as { tier: string; rule: Json }[]),
      monitors: registeredMonitors(state),
    };
    // A replayer checks the grants as it is made, and a job should be refused before it is queued.
    new Replayer(emptyState(), whatIf);
    return whatIf;
  });
  const namesTool = addGrants.some(({ resource }) => resource.startsWith('tool:'));
  const tools = namesTool ? await proposedTools(caller) : undefined;
  const groups = addGrants.some(({ to }) => to.startsWith(GROUP_PREFIX))
    ? await groupsEverJoined(caller)
    : [];
  checked.addGrants.forEach((terms, index) =>
    refusingAt(['whatIf', 'addGrants', index], () =>
      checkCouldMatch(terms, ledger.unsettledState, tools, groups),
    ),
  );
  return checked;
}

function checkCouldMatch(
  terms: GrantTerms,
  { principals, trees }: WorkspaceState,
  tools: string[] | undefined,
  groups: string[],
): void {
  const { to, resource: written } = terms;
  const holders = [...principals.keys(), ...groups];
  if (!holders.some((holder) => isHeldBy(terms, holder)))
    throw unknownName(to.startsWith(GROUP_PREFIX) ? 'member of' : 'principal', to, holders);

  const resource = parseResource(written);
  const matches = (target: Parameters<typeof bearsOn>[1]): boolean =>
    placesOf(terms).some((place) => bearsOn(place, target));
  if (resource.kind === 'tree') {
    if (resource.tree !== '*' && ![...trees.keys()].some((tree) => matches({ tree, path: [] })))
      throw unknownName('tree', resource.tree, trees.keys());
  } else if (terms.effect === 'DENY' && tools && !tools.some((tool) => matches({ tool }))) {
    throw new Refusal(
      'NOT_FOUND',
      `No call that ${JSON.stringify(written)} matches has been proposed, so no decision could flip.${suggestion(resource.glob, tools)}`,
    );
  }
}

/** A group that is empty today may have had members when the decisions were made. */
async function groupsEverJoined({
  workspace: { name, ledger, projector, views },
}: Caller): Promise<string[]> {
  const { size } = ledger;
  await projector.reach(size);
  const types = ['PrincipalRegistered', 'PrincipalUpdated', 'PersonIdentified'];
  const groups = new Set<string>();
  for await (const positions of matchingEvents(views, {
    workspace: name,
    types,
    from: 0,
    to: size,
    limit: size,
  })) {
    for (const { data } of (await ledger.history.readAt(positions)).map(decodeEvent))
      for (const group of ('groups' in data && data.groups) || []) groups.add(GROUP_PREFIX + group);
  }
  return [...groups];
}

function* changesIn(
  manifest: unknown,
  prune: boolean,
  { state, time }: StateAtTime,
  limits: Limits,
): Steps<WhatIf> {
  const keyHashFor = (principal: string): string => hash('sha256', principal);
  const { steps } = yield* planManifest(state, manifest, { time, reason: 'What-if', prune, keyHashFor });
  // On a copy, as an admin would apply it: its policy may name trees and monitors that it brings along.
  const tryInput = rehearse(state, [...state.principals.values()].find(isActiveAdmin)?.id ?? '', time);
  const whatIf: WhatIf & Required<Pick<WhatIf, 'addGrants' | 'endGrants' | 'monitors'>> = {
    addGrants: [],
    endGrants: [],
    monitors: registeredMonitors(state),
  };
  for (const { place, payload } of steps) {
    const { type, data } = payload;
    if (type === 'PolicySet') checkPolicyLimits((whatIf.policy = data.document), limits);
    if (type === 'GrantIssued') whatIf.addGrants.push(data);
    if (type === 'GrantEnded') whatIf.endGrants.push(data.grant);
    if (type === 'PrincipalRegistered')
      whatIf.monitors.push({ id: data.principal, source: data.source, family: data.family });
    refusingAt(place, () => tryInput(payload));
    yield;
  }
  return whatIf;
}
