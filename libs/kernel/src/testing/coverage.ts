// A rule is reached once it has done its job in a test. A DENY that was only evaluated could be deleted, or never
// hold at all, and every test would still pass.
import { formatPlace, type DataOf, type LedgerEvent, type Place } from '@docket/events';
import { nameOfRule, rulesOfPolicy } from '../concepts/manifest/manifest-policy';
import { runGate } from '../gate/gate';
import type { Submitted } from '../model/pending-proposal';
import { requirePrincipal, type WorkspaceState } from '../model/state';
import type { RulesUnderTest } from './rules-under-test';

export interface UnreachedRule {
  /** Such as `tier payments`. */
  rule: string;
  path: Place;
  /** What no test made it do, such as `denied a proposal`. */
  never: string;
}

const JOBS: Partial<Record<string, string>> = {
  tiers: 'took a proposal',
  budgets: 'ran out',
  remember: 'remembered anything',
  ruleMonitors: 'objected',
  invariants: 'denied a patch',
  schemas: 'denied a patch',
};

export class RuleCoverage {
  private readonly grants = new Set<number>();
  private readonly policyRules = new Set<string>();

  /** For the events of one command, before they are folded. */
  watch(state: WorkspaceState, events: LedgerEvent[]): void {
    const [input] = events;
    for (const { type, data, content } of events) {
      if (type === 'ProposalDecided' && data.code === 'FORBIDDEN')
        for (const { rule } of content?.reasons ?? []) if (rule !== undefined) this.grants.add(Number(rule));
      if (type === 'ProposalDecided')
        this.noteDecision(data, (state.undecided.get(data.proposal) ?? input) as Submitted);
      else if (type === 'ProposalRouted') this.noteRouting(state, data, input as Submitted);
      else if (type === 'RuleJudged' && data.verdict === 'BAD') this.note(['ruleMonitors'], data.monitor);
      else if (type === 'Remembered')
        for (const name of data.names) if (!data.unknown?.includes(name)) this.note(['remember'], name);
    }
  }

  /** Among the manifest's own rules, and not its packs'. No step reads a tree, so grants of READ alone are left out. */
  unreached({ listed, manifest }: RulesUnderTest): UnreachedRule[] {
    const grants = [...listed.values()]
      .filter(({ place }) => place[0] !== 'packs')
      .filter(({ grant }) => !this.grants.has(grant.id) && grant.access.some((each) => each !== 'READ'))
      .sort((a, b) => Number(a.place[1]) - Number(b.place[1]))
      .map(({ grant: { effect, resource, to }, place }) => ({
        rule: `${formatPlace(place)} (${effect} on ${resource} to ${to})`,
        path: place,
        never: effect === 'DENY' ? 'denied a proposal' : 'allowed a proposal',
      }));
    const policyRules = rulesOfPolicy(manifest.policy).flatMap(({ name, place }) => {
      const never = JOBS[place[place[0] === 'trees' ? 2 : 0] ?? ''];
      return never && !this.policyRules.has(name) ? { rule: name, path: ['policy', ...place], never } : [];
    });
    return [...grants, ...policyRules];
  }

  private noteDecision(decision: DataOf<'ProposalDecided'>, { data: { tree = '' } }: Submitted): void {
    const { code, allowedBy = [], deniedBy = [], rule = '' } = decision;
    if (code === undefined || code === 'FORBIDDEN')
      for (const grant of [...allowedBy, ...deniedBy]) this.grants.add(grant);
    else if (code === 'BUDGET') this.note(['budgets'], rule);
    else if (code === 'SCHEMA') this.note(['trees', tree, 'schemas'], rule);
    else if (code === 'INVARIANT') this.note(['trees', tree, 'invariants'], rule);
  }

  /** No event says which grants let it come this far, or which budgets sent it to a tier. */
  private noteRouting(state: WorkspaceState, { tiers }: DataOf<'ProposalRouted'>, proposal: Submitted): void {
    const agent = requirePrincipal(state, proposal.data.agent);
    const { allowedBy, exceeded } = runGate(state, { agent, time: proposal.time, proposal });
    for (const grant of allowedBy) this.grants.add(grant);
    for (const name of exceeded) this.note(['budgets'], name);
    for (const { name } of tiers) this.note(['tiers'], name);
  }

  private note(section: Place, id: string): void {
    this.policyRules.add(nameOfRule(section, id));
  }
}
