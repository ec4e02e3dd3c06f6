// What one person may do alone, and how many it takes to do the rest.
import assert from 'node:assert/strict';

/** `ci` is a key of opal's. */
export const OPERATORS = ['admin', 'opal', 'otto', 'ci'];
export const OWNERS: Record<string, string> = { ci: 'opal' };
const LIFETIME_MS = 14 * 86_400_000;

const WORK =
  /^(Proposal\w+|JudgmentGiven|CallClaimed|OutcomeReported|HeartbeatSent|DataRead|RequestAnswered|Change\w+)$/;

const personOf = (id: string) => OWNERS[id] ?? id;

interface Request {
  input: any;
  people: number;
  approvers: string[];
  /** What its steps rested on when they were shown. */
  basis: string;
}

interface Surroundings {
  isActive(id: string): boolean;
  isAgent(id: string): boolean;
  basisOf(step: any): unknown;
}

export class ChangeControl {
  /** Undefined while there is none. */
  people: number | undefined;
  readonly waiting = new Map<number, Request>();
  private policyAt = 0;
  private readonly denials = new Set<number>();
  private readonly stops = new Map<string, { by: string; position: number }>();
  private accepted: { request: any; steps: any[] } | undefined;

  constructor(private readonly around: Surroundings) {}

  get isHalfApplied() {
    return (this.accepted?.steps.length ?? 0) > 0;
  }

  /** Call before anything else has taken the input. */
  take(input: any) {
    if (this.isHalfApplied) this.takeStep(input);
    else {
      assert.equal(input.data.change, undefined, 'a step comes with no approval');
      const isFree = !this.people || input.actor === '$server' || WORK.test(input.type);
      assert(isFree || this.isSafeguard(input), `${input.actor} gives ${input.type} alone`);
    }
    this.inputs[input.type]?.(input, this.waiting.get(input.data.request)!);
  }

  /** Call once everything has. */
  checkQuorum() {
    assert(this.count(OPERATORS) >= (this.people ?? 0), 'too few people are left to approve');
  }

  isSafeguard({ type, actor, data }: any) {
    if (type === 'GrantIssued') return data.effect === 'DENY';
    if (type === 'GrantEnded') return !this.denials.has(data.grant);
    if (type !== 'TransitionOrdered') return type === 'TreeFrozen';
    if (data.action === 'REVOKE') return this.around.isAgent(data.subject);
    const stop = this.stops.get(data.subject);
    return ['HALT', 'SUSPEND'].includes(data.action) || (!!stop && personOf(stop.by) === personOf(actor));
  }

  private takeStep({ type, actor, data: { change, ...data }, content }: any) {
    const { request, steps } = this.accepted!;
    assert.deepEqual([actor, change], [request.actor, request.position], 'a change is not applied whole');
    assert.deepEqual({ type, data, content }, steps.shift(), 'a step is not the one that was shown');
  }

  private readonly inputs: Record<string, (input: any, request: Request) => void> = {
    PolicySet: ({ position, data }) => {
      this.people = data.document.changeControl?.people;
      this.policyAt = position;
    },
    GrantIssued: ({ position, data }) => void (data.effect === 'DENY' && this.denials.add(position)),
    TransitionOrdered: ({ position, actor, data: { action, subject } }) => {
      if (['HALT', 'SUSPEND'].includes(action)) this.stops.set(subject, { by: actor, position });
      else this.stops.delete(subject);
    },
    ChangeRequested: (input) =>
      void this.waiting.set(input.position, {
        input,
        people: this.people ?? 2,
        approvers: [],
        basis: this.basisOf(input),
      }),
    ChangeApproved: ({ actor, time }, request) => {
      assert(
        request && Date.parse(time) < Date.parse(request.input.time) + LIFETIME_MS,
        'an approval comes too late',
      );
      const { input, approvers, people } = request;
      const before = this.count([input.actor, ...approvers]);
      approvers.push(actor);
      assert.equal(this.count([input.actor, ...approvers]), before + 1, 'one person counts twice');
      if (before + 1 < Math.max(people, this.people ?? 2)) return;
      assert.equal(this.count([input.actor]), 1, "a change outlasts its author's stop");
      assert.equal(this.basisOf(input), request.basis, 'a stale change is applied');
      this.waiting.delete(input.position);
      this.accepted = { request: input, steps: [...input.content.steps] };
    },
    ChangeRejected: ({ data }) => assert(this.waiting.delete(data.request), 'a change is decided twice'),
    ChangeExpired: ({ time }, { input }) => {
      assert(Date.parse(time) >= Date.parse(input.time) + LIFETIME_MS, 'a request expires early');
      this.waiting.delete(input.position);
    },
  };

  /** How many people the active ones are. */
  private count(ids: string[]) {
    const { isActive } = this.around;
    return new Set(ids.filter((id) => isActive(id) && isActive(personOf(id))).map(personOf)).size;
  }

  private basisOf({ content: { steps } }: any) {
    return JSON.stringify(
      steps.map((step: any) => {
        if (step.type === 'PolicySet') return this.policyAt;
        return step.type === 'TransitionOrdered'
          ? this.stops.get(step.data.subject)?.position
          : this.around.basisOf(step);
      }),
    );
  }
}
