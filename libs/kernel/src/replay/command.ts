import { Refusal, type Conclusion, type Input, type LedgerEvent, type Payload } from '@docket/events';
import { canonicalJson, couldBeRedactionOf } from '@docket/json';
import { checkChangeControl, Unapproved } from '../concepts/changes/control';
import { decide } from '../kernel';
import { RULES_VERSION } from '../model/former-rules';
import type { WorkspaceState } from '../model/state';
import { isStopForProposals, readsErased, restsOnErased, restsOnSealedShares } from './erased';
import { outcomeIn, refusedOutcome, type ReplayDifference } from './outcome';
import { underRulesInForce } from './rules-in-force';
import { inEachReading } from './version-1/expressions/hosts';

type Expected = Conclusion[] | Refusal;

/** One input decided again, to hold against the conclusions that were recorded for it. */
export class ReplayedCommand {
  readonly recorded: LedgerEvent[] = [];
  /** Whether an erasure could account for a difference. */
  isTouched: boolean;
  /** Whether it has so far recorded a stop that came from proposals' content. */
  hasStopForProposals = false;
  private readonly expected: Expected;
  private readonly lacksApproval: boolean;
  /** More than one only where version 1 read a time zone. */
  private readonly readings: [Expected, ...Expected[]];
  private decisions: Map<number, Conclusion> | undefined;

  /** `state` is still as it was before the input. */
  constructor(
    private readonly state: WorkspaceState,
    readonly input: Input,
    isTruthful: boolean,
  ) {
    this.readings = isTruthful
      ? inEachReading(() => decideAgain(state, input))
      : [new Refusal('CONFLICT', 'It misstates the past.')];
    [this.expected] = this.readings;
    // By itself, since the kernel may have refused it for another cause first.
    this.lacksApproval =
      this.expected instanceof Unapproved ||
      (this.expected instanceof Refusal && breaksChangeControl(state, input));
    const drawn = this.expected instanceof Refusal ? [] : this.expected;
    this.isTouched =
      isTruthful && (readsErased(state, input) || drawn.some((each) => restsOnErased(state, each)));
  }

  /** Whether change control would not have let it be recorded. */
  get isUnapproved(): boolean {
    const isAccepted = this.recorded.some(({ type }) => type === 'ChangeAccepted');
    return this.lacksApproval || (isAccepted && this.compare() === 'different');
  }

  add(conclusion: LedgerEvent): void {
    this.recorded.push(conclusion);
    this.isTouched ||= restsOnErased(this.state, conclusion) || restsOnSealedShares(this.state, conclusion);
    this.hasStopForProposals ||= isStopForProposals(conclusion);
  }

  /** Call after its last conclusion. `ambiguous`: it is what one reading of a time zone gives, and not another. */
  compare(): 'same' | 'ambiguous' | 'different' {
    const { recorded } = this;
    const same = this.readings.filter(
      (each) =>
        !(each instanceof Refusal) &&
        each.length === recorded.length &&
        each.every((conclusion, index) => isSame(conclusion, recorded[index])),
    );
    if (same.length === 0) return 'different';
    return same.length === this.readings.length ? 'same' : 'ambiguous';
  }

  /** What the kernel now says instead of a recorded decision, if it differs. */
  differenceFrom(decided: LedgerEvent<'ProposalDecided'>): ReplayDifference | undefined {
    const { proposal } = decided.data;
    if (this.expected instanceof Refusal) return refusedOutcome(proposal, this.expected);
    this.decisions ??= new Map(
      this.expected.flatMap((each) => (each.type === 'ProposalDecided' ? [[each.data.proposal, each]] : [])),
    );
    const now = this.decisions.get(proposal);
    if (!now) return { proposal, status: 'PENDING', reasons: [] };
    return isSame(now, decided) ? undefined : outcomeIn([now], proposal);
  }
}

function breaksChangeControl(state: WorkspaceState, input: Input): boolean {
  try {
    checkChangeControl(underRulesInForce(state), input);
    return false;
  } catch (error) {
    if (error instanceof Refusal) return error instanceof Unapproved;
    throw error;
  }
}

function decideAgain(state: WorkspaceState, input: Input): Expected {
  if (state.rulesVersion > RULES_VERSION) {
    return new Refusal('CONFLICT', `This release does not know version ${state.rulesVersion} of the rules.`);
  }
  try {
    return decide(underRulesInForce(state), input);
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

/** The wording of an explanation is no part of the rules; any other content is. */
function isSame(expected: Payload, recorded: LedgerEvent | undefined): boolean {
  if (expected.type === 'ProposalDecided' && recorded?.type === expected.type)
    return isSameDecision(expected, recorded);
  return (
    expected.type === recorded?.type &&
    canonicalJson(expected.data) === canonicalJson(recorded.data) &&
    (recorded.erased !== undefined && ['Remembered', 'BudgetSpent'].includes(recorded.type)
      ? true
      : canonicalJson([comparedContentOf(expected)]) === canonicalJson([comparedContentOf(recorded)]))
  );
}

function comparedContentOf({ type, content }: Payload): unknown {
  if (type === 'RuleJudged') return undefined;
  return type === 'Remembered' ? content?.writes.map((write) => ({ ...write, failure: undefined })) : content;
}

/** Earlier releases recorded no reason. Where any part of one is recorded, all of it must be right. */
function isSameDecision(
  { data, content }: Payload<'ProposalDecided'>,
  recorded: LedgerEvent<'ProposalDecided'>,
): boolean {
  const { path, fullPath } = recorded.content ?? {};
  const hasReason = (recorded.data.stage ?? recorded.data.rule ?? path ?? fullPath) !== undefined;
  const expected = hasReason ? data : { ...data, stage: undefined, rule: undefined };
  if (canonicalJson(expected) !== canonicalJson(recorded.data)) return false;
  if (!hasReason || recorded.erased) return true;
  // A tree is stored as it was sent, but a secret in a path is not.
  return couldBeRedactionOf(
    [path ?? null, fullPath ?? null],
    [content?.path ?? null, content?.fullPath ?? null],
  );
}
