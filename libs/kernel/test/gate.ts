import {
  ADOPTION,
  checkStillApproved,
  decide,
  emptyState,
  eventsFor,
  evolve,
  historyOf,
  readTree,
  submission,
} from '../src';

export const LIMITS = { treeBytes: 10_000, jsonDepth: 16, expressionSteps: 100_000, patchOperations: 100 };
export const ALL = 'READ ADD REPLACE REMOVE';

/** The kernel alone, with a tree named `t`, an `admin` and an `agent` in the group `team`. */
export class Gate {
  readonly state = emptyState();
  readonly events: any[] = [];
  timeMs = Date.UTC(2026, 0, 1);

  constructor(tree: any = {}) {
    const { treeBytes, jsonDepth, expressionSteps } = LIMITS;
    const limits = { treeBytes, jsonDepth, expressionSteps };
    this.record('$server', 'WorkspaceCreated', { origin: 'o', verifierKey: 'k', keySalt: 's', limits });
    this.record('$server', ADOPTION.type, ADOPTION.data);
    this.register('admin', ['ADMIN'], [], '$server').register('agent', ['AGENT'], ['team']);
    this.record('admin', 'TreeCreated', { name: 't' }, { value: tree });
  }

  get time() {
    return new Date(this.timeMs).toISOString();
  }

  get tree() {
    return this.state.trees.get('t')!.value as any;
  }

  record(actor: string, type: string, data: object, content?: object): any[] {
    const events = eventsFor(this.state, actor, this.time, { type, data, content } as any);
    for (const event of events) evolve(this.state, event);
    this.events.push(...events);
    return events;
  }

  register(id: string, roles: string[], groups: string[] = [], actor = 'admin') {
    this.record(actor, 'PrincipalRegistered', {
      principal: id,
      roles,
      groups,
      keyHash: String(this.state.size).padStart(64, '0'),
    });
    return this;
  }

  /** A resource that starts with `/`, or is empty, lies in the tree `t`. */
  grant(effect: string, access: string, resource: string, terms: object = {}) {
    const full = /^(\/|$)/.test(resource) ? `tree:t${resource}` : resource;
    this.record(
      'admin',
      'GrantIssued',
      { to: 'agent', effect, access: access.split(' '), resource: full, ...terms },
      { reason: 'test' },
    );
    return this;
  }

  allow(access: string, resource: string, when?: string) {
    return this.grant('ALLOW', access, resource, { when });
  }

  deny(access: string, resource: string, when?: string) {
    return this.grant('DENY', access, resource, { when });
  }

  policy(rules: object) {
    this.record('admin', 'PolicySet', { document: { trees: { t: rules } } }, { reason: 'test' });
    return this;
  }

  order(action: string, subject = '$workspace', actor = 'admin') {
    return this.record(actor, 'TransitionOrdered', { action, subject }, { reason: 'test' });
  }

  setMode(mode: string) {
    this.record('admin', 'ModeSet', { principal: 'agent', mode }, { reason: 'test' });
    return this;
  }

  /** The decision, with `outcome` as APPROVED or the denial's code. */
  propose(request: object, agent = 'agent') {
    const { data, content } = submission(agent, request, request.attempt, LIMITS);
    const [, decided] = this.record(agent, 'ProposalSubmitted', data, content);
    return { ...decided.data, ...decided.content, outcome: decided.data.code ?? decided.data.status };
  }

  /** Each operation is `[op, path, value]`, or `[op, from, path]` for move and copy. */
  patch(...operations: any[][]) {
    const patch = operations.map(([op, first, second]) =>
      ['move', 'copy'].includes(op) ? { op, from: first, path: second } : { op, path: first, value: second },
    );
    return this.propose({ tree: 't', patch });
  }

  call(tool: string, args: object = {}) {
    return this.propose({ tool, args });
  }

  followUp(proposal: number, outcome?: string, actor = 'agent') {
    const events = this.events.filter(
      ({ position, data }) => position === proposal || data.proposal === proposal,
    );
    const data = { proposal, outcome, history: historyOf(proposal, events) };
    const { state, time } = this;
    if (!outcome && state.rulesVersion > 1) {
      decide(state, { position: state.size, time, actor, type: 'CallClaimed', data });
      checkStillApproved(state, events, time);
    }
    return this.record(actor, outcome ? 'OutcomeReported' : 'CallClaimed', data);
  }

  read(...path: string[]) {
    const { state, time } = this;
    return readTree('t', state.trees.get('t'), path, {
      state,
      time,
      principal: state.principals.get('agent')!,
    })?.value;
  }
}
