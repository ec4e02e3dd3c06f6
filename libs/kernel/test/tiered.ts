import { labelHistoryOf, submission } from '../src';
import { ALL, LIMITS } from './gate';
import { Harness } from './harness';

export const MAJORITY = { monitors: ['a', 'b', 'c'], rule: { atLeast: 2 } };

/** The kernel with a `reviewer` and the monitors a, b and c, of which a and b read one source. `agent` may do anything. */
export class Tiered extends Harness {
  constructor(tier?: object, tree: any = { x: 1, y: 1 }, rest: object = {}) {
    super(tree);
    this.register('reviewer', ['REVIEWER']).allow(ALL, '').allow('CALL', 'tool:*');
    for (const [id, source] of Object.entries({ a: 'invoice', b: 'invoice', c: 'portal' })) {
      this.register(id, ['MONITOR']).record(
        'admin',
        'PrincipalUpdated',
        { principal: id, source },
        { reason: 'test' },
      );
    }
    if (tier) this.tier(tier, rest);
  }

  /** Sets a policy with one tier, `risky`, for the tool `pay` and for `/x`. */
  tier(tier: object, rest: object = {}) {
    return this.document({ tiers: [{ name: 'risky', match: ['tool:pay', 'tree:t/x'], ...tier }], ...rest });
  }

  document(document: object) {
    this.record('admin', 'PolicySet', { document }, { reason: 'test' });
    return this;
  }

  submit(request: object = { tool: 'pay' }, more: object = {}): number {
    const { data, content } = submission('agent', request, request.attempt, LIMITS);
    return this.record(
      'drill' in more ? 'admin' : 'agent',
      'ProposalSubmitted',
      { ...data, ...more },
      content,
    )[0].position;
  }

  write(path: string, value: unknown, op = 'replace') {
    return this.submit({ tree: 't', patch: [{ op, path, value }] });
  }

  eventsOf(proposal: number) {
    return this.events
      .slice(proposal)
      .filter(({ position, data }) => position === proposal || data.proposal === proposal);
  }

  decision(proposal: number) {
    return this.eventsOf(proposal).find(({ type }) => type === 'ProposalDecided');
  }

  /** PENDING, APPROVED or the denial's code. */
  outcome(proposal: number): string {
    const { code, status } = this.decision(proposal)?.data ?? {};
    return code ?? status ?? 'PENDING';
  }

  /** A name approves, and a name after `!` does not. Gives the outcome. */
  judge(proposal: number, ...verdicts: string[]) {
    for (const each of verdicts) {
      const data = { proposal, verdict: each.startsWith('!') ? 'BAD' : 'OK', leafHash: '0'.repeat(64) };
      this.record(each.replace('!', ''), 'JudgmentGiven', data);
    }
    return this.outcome(proposal);
  }

  review(proposal: number, approve = true) {
    this.record('reviewer', 'ProposalReviewed', { proposal, approve }, { reason: 'test' });
    return this.outcome(proposal);
  }

  withdraw(proposal: number) {
    this.record('agent', 'ProposalWithdrawn', { proposal });
  }

  /** Gives the types of the conclusions. */
  label(proposal: number, truth: string) {
    const history = labelHistoryOf(proposal, this.eventsOf(proposal));
    return this.record('reviewer', 'ProposalLabelled', { proposal, truth, history })
      .slice(1)
      .map(({ type }) => type);
  }

  get maturity() {
    const { status, labels, bad } = this.state.maturity.track('agent', 'risky');
    return `${status} ${bad}/${labels}`;
  }
}
