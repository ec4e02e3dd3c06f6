import type { Policy, PolicyRule } from '@docket/contract';
import { decodeEvent, requireEvent, type LedgerEvent } from '@docket/events';
import { policyChanges, rulesOfPolicy, type PolicyChange } from '@docket/kernel';
import { command, query } from '../../core/bus/declare';
import { nameOf } from '../../core/reading/names';
import { readState } from '../../core/reading/read-state';
import { MAX_RULE_LENGTH, ruleInFull, ruleTitle } from '../../core/sentences/policy-rules';
import { shorten } from '../../core/sentences/words';
import type { Caller } from '../../core/workspaces/caller';
import { record } from '../../core/writing/record-input';
import { checkPolicyLimits } from './policy-limits';

export const PolicyQuery = query('policy', {
  roles: ['OPERATOR', 'AUDITOR', 'REVIEWER'],
  reads: 'no content',
  async run(caller, { at }): Promise<Policy | null> {
    const policy = await readState(caller, at, ({ state }) => state.policy);
    if (!policy) return null;
    const events = (await caller.workspace.ledger.history.readAt([policy.version])).map(decodeEvent);
    return policyView(caller, requireEvent(events, 'PolicySet'));
  },
});

export const PolicyRulesQuery = query('policyRules', {
  roles: ['OPERATOR', 'AUDITOR'],
  reads: 'no content',
  async run(caller, { at }): Promise<PolicyRule[]> {
    const document = await readState(caller, at, ({ state }) => state.policy?.document);
    return rulesOfPolicy(document).map(({ name, place, value }) => ({
      title: ruleTitle(name, place),
      says: shorten(ruleInFull(place, value), MAX_RULE_LENGTH),
    }));
  },
});

export const PolicyChangesQuery = query('policyChanges', {
  roles: ['OPERATOR', 'AUDITOR'],
  reads: 'no content',
  async run(caller, { document, at }): Promise<PolicyChange[]> {
    checkPolicyLimits(document, caller.workspace.limits);
    return policyChanges(await readState(caller, at, ({ state }) => state.policy?.document), document);
  },
});

export const SetPolicyCommand = command('setPolicy', {
  records: 'PolicySet',
  async run(caller, { document, reason, expectedVersion }): Promise<Policy> {
    checkPolicyLimits(document, caller.workspace.limits);
    const data = { document, expectedVersion: expectedVersion ?? undefined };
    const set = requireEvent(
      await record(caller, { type: 'PolicySet', data, content: { reason } }),
      'PolicySet',
    );
    return policyView(caller, set);
  },
});

function policyView(
  caller: Caller,
  { position, time, actor, data, content }: LedgerEvent<'PolicySet'>,
): Policy {
  return {
    version: position,
    document: data.document,
    savedAt: time,
    savedBy: actor,
    savedByName: nameOf(caller, actor),
    reason: content.reason,
  };
}
