// One test, step by step. It ends at its first failure, since later steps rest on earlier ones.
import { badInputAt, Refusal, refusingAt, type InputType, type Payload, type Place } from '@docket/events';
import { answerTo, describeAnswer, describeExpectation, meets, refusedWith, type Answer } from './answers';
import type { TestFailure } from './failure';
import { answerAskedBy, repeatsOf, type Expectation, type Step, type Test } from './format';
import type { RulesUnderTest } from './rules-under-test';
import type { Sandbox } from './sandbox';

const DEFAULT_SESSION = 'test';
const ROLES = { user: 'USER', assistant: 'ASSISTANT', system: 'SYSTEM' } as const;
/** A signature would cover it, and tests sign nothing. */
const NO_LEAF_HASH = '0'.repeat(64);

type Mismatch = Pick<TestFailure, 'expected' | 'actual' | 'answer'>;
type FollowUp = Step<'confirm' | 'approve' | 'reject' | 'judge' | 'withdraw'>;

export class TestRun {
  private readonly calls = new Map<number, Step<'call'>>();
  private readonly named = new Map<string, number>();
  private readonly hints = new Set<string>();
  private lastWaiting: number | undefined;
  private onlyAgent: string | undefined;

  constructor(
    private readonly test: Test,
    private readonly sandbox: Sandbox,
    private readonly rules: RulesUnderTest,
  ) {}

  *run(place: Place): Generator<void, TestFailure | undefined> {
    this.checkNames(place);
    for (const step of this.test.steps) {
      if (step.kind === 'call' || step.kind === 'patch') yield* this.rules.prepare(this.agentOf(step));
      const repeats = repeatsOf(step);
      for (let round = 1; round <= repeats; round++) {
        yield* this.sandbox.fireDeadlines();
        const mismatch = yield* this.attempt(step);
        yield;
        if (!mismatch) continue;
        const name = describeStep(step) + (repeats > 1 ? `, ${round} of ${repeats}` : '');
        return { path: step.place, step: name, ...mismatch, hints: [...this.hints] };
      }
    }
    return undefined;
  }

  /** Before anything runs, or a mistyped name would pass for the refusal or the denial that a step expects. */
  private checkNames(place: Place): void {
    const { principals, trees } = this.sandbox.state;
    const checkPrincipal = (field: string, id: string | undefined): void => {
      if (id !== undefined && !principals.has(id)) throw badInputAt([field], `there is no principal ${id}`);
    };
    refusingAt(place, () => checkPrincipal('agent', this.test.agent));
    for (const step of this.test.steps)
      refusingAt(step.place, () => {
        const fields: Partial<Record<string, unknown>> = step;
        for (const field of ['agent', 'approve', 'reject', 'judge'])
          checkPrincipal(field, fields[field] as string | undefined);
        if (step.kind === 'patch' && !trees.has(step.tree))
          throw badInputAt(['tree'], `there is no tree ${step.tree}`);
        if (step.kind === 'call' || step.kind === 'patch') this.agentOf(step);
        else if (step.kind in ROLES || step.kind === 'endSession') this.speakerOf(step as Step<'user'>);
      });
  }

  private *attempt(step: Step): Generator<void, Mismatch | undefined> {
    const expected = step as Expectation;
    try {
      return step.kind === 'wait' ? yield* this.wait(step) : this.take(step);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return compare(refusedWith(error), expected);
    }
  }

  private take(step: Exclude<Step, { kind: 'wait' }>): Mismatch | undefined {
    switch (step.kind) {
      case 'user':
      case 'assistant':
      case 'system':
        return void this.sandbox.say(...this.speakerOf(step), ROLES[step.kind], subjectOf(step) as string);
      case 'endSession':
        return void this.sandbox.endSession(...this.speakerOf(step));
      case 'call':
      case 'patch':
        return this.settle(this.propose(step), step);
      default: {
        const proposal = this.proposalOf(step);
        if (proposal === undefined) return nothingWaits(step);
        this.sandbox.record(...this.inputOf(step, proposal));
        return this.settle(proposal, step);
      }
    }
  }

  private propose(step: Step<'call' | 'patch'>): number {
    const { onBehalfOf = this.test.onBehalfOf, context = this.test.context } = step;
    const action =
      step.kind === 'call' ? { tool: step.call, args: step.args } : { tree: step.tree, patch: step.patch };
    const request = { ...action, session: this.sessionOf(step), onBehalfOf, context };
    const proposal = this.sandbox.propose(this.agentOf(step), request);
    if (step.kind === 'call') this.calls.set(proposal, step);
    if (step.as !== undefined) this.named.set(step.as, proposal);
    if (this.sandbox.state.undecided.has(proposal)) this.lastWaiting = proposal;
    return proposal;
  }

  private inputOf(step: FollowUp, proposal: number): [actor: string, payload: Payload<InputType>] {
    const proposer = this.sandbox.eventsOf(proposal)[0]?.actor ?? '';
    switch (step.kind) {
      case 'confirm':
        return [proposer, { type: 'ProposalConfirmed', data: { proposal, approve: step.confirm } }];
      case 'withdraw':
        return [proposer, { type: 'ProposalWithdrawn', data: { proposal } }];
      case 'judge':
        return [
          step.judge,
          { type: 'JudgmentGiven', data: { proposal, verdict: step.verdict, leafHash: NO_LEAF_HASH } },
        ];
      default: {
        const data = { proposal, approve: step.kind === 'approve' };
        return [subjectOf(step) as string, { type: 'ProposalReviewed', data, content: { reason: 'Test' } }];
      }
    }
  }

  /** Whatever is denied meanwhile must be expected. With `of`, that proposal alone is in question. */
  private *wait(step: Step<'wait'>): Generator<void, Mismatch | undefined> {
    const { decided } = this.sandbox;
    const before = decided.length;
    yield* this.sandbox.wait(step.wait);
    const proposals = step.of === undefined ? decided.slice(before) : [];
    if (proposals.length === 0 && (step.of ?? answerAskedBy(step)) !== undefined) {
      const proposal = this.proposalOf(step);
      if (proposal === undefined) return nothingWaits(step);
      proposals.push(proposal);
    }
    return proposals.map((each) => compare(answerTo(each, this.sandbox, this.rules), step)).find(Boolean);
  }

  /** Checks a proposal's answer. A call that has now been approved runs. */
  private settle(proposal: number, expected: Expectation): Mismatch | undefined {
    const mismatch = compare(answerTo(proposal, this.sandbox, this.rules), expected);
    const call = this.calls.get(proposal);
    if (mismatch || !call || !this.sandbox.isApproved(proposal)) return mismatch;
    this.calls.delete(proposal);
    const { outcome = 'SUCCEEDED', result } = call;
    if (outcome === 'UNCLAIMED') return undefined;
    this.sandbox.claim(proposal);
    if (outcome !== 'RUNNING') this.sandbox.report(proposal, { outcome, result });
    this.noteLostMemories(proposal, call.call);
    return undefined;
  }

  private noteLostMemories(proposal: number, tool: string): void {
    for (const { type, data, content } of this.sandbox.eventsOf(proposal)) {
      if (type !== 'Remembered') continue;
      content?.writes.forEach(({ failure }, index) => {
        if (failure !== undefined)
          this.hints.add(
            `The memory ${data.names[index]} has been unknown since the call of ${tool}: ${failure}`,
          );
      });
    }
  }

  private proposalOf({ of }: { of?: string }): number | undefined {
    return of === undefined ? this.lastWaiting : this.named.get(of);
  }

  private speakerOf(step: Pick<Test, 'agent' | 'session'>): [agent: string, session: string] {
    const session = this.sessionOf(step);
    if (session === undefined) throw new Refusal('BAD_INPUT', 'this step needs a session');
    return [this.agentOf(step), session];
  }

  private sessionOf({ session = this.test.session }: Pick<Test, 'session'>): string | undefined {
    return session === false ? undefined : (session ?? DEFAULT_SESSION);
  }

  private agentOf({ agent = this.test.agent }: Pick<Test, 'agent'>): string {
    return agent ?? (this.onlyAgent ??= this.rules.onlyAgent());
  }
}

function compare(answer: Answer, expected: Expectation): Mismatch | undefined {
  if (meets(answer, expected)) return undefined;
  return { expected: describeExpectation(expected), actual: describeAnswer(answer), answer };
}

function nothingWaits(expected: Expectation): Mismatch {
  const answer = { status: 'REFUSED', explanation: 'No proposal of this test has had to wait.' } as const;
  return { expected: describeExpectation(expected), actual: 'nothing to answer', answer };
}

/** The value of the field that gives a step its kind. */
function subjectOf(step: Step): unknown {
  return (step as Record<string, unknown>)[step.kind];
}

function describeStep(step: Step): string {
  if (step.kind === 'patch') return `patch ${step.tree}`;
  const hasSubject = ['call', 'approve', 'reject', 'judge'].includes(step.kind);
  return hasSubject ? `${step.kind} ${subjectOf(step) as string}` : step.kind;
}
