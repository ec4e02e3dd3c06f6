// A compiled schema, and how a value is taken through it.
import type { Json, WorkMeter } from '@docket/json';
import type { StepMeter } from '../../model/step-meter';

/** A bound of our own, since the stack's differs from one Node to the next. */
const MAX_NESTING = 600;
/** A branch that fails costs this much more, since the check goes on after it. */
const STEPS_PER_FAILURE = 7;

/** The keys or indexes of a value that its schemas have dealt with, for `unevaluatedProperties` and its twin. */
export type Evaluated = Set<string | number>;

/** Gives what is wrong with the value, if anything. `evaluated` is there only if a schema will ask for it. */
export type Check<T = Json> = (value: T, run: Evaluation, evaluated?: Evaluated) => string | undefined;

export interface Subschema {
  checks: Check[];
  asksForEvaluated: boolean;
  /** Those of the schema resource that it lies in. */
  dynamicAnchors: ReadonlyMap<string, Subschema>;
}

/** The schema can say neither yes nor no, so no `not` or `anyOf` may turn it into a pass. */
export class Undecidable extends Error {}

export class Evaluation {
  /** After a failure, where in the value it lies. */
  readonly path: (string | number)[] = [];
  /** The dynamic anchors of the resources that have been entered, outermost first. */
  readonly scope = new Set<Subschema['dynamicAnchors']>();
  private nesting = 0;

  constructor(
    readonly meter: StepMeter,
    readonly work: WorkMeter,
  ) {}

  apply(schema: Subschema, value: Json, evaluated?: Evaluated): string | undefined {
    const { checks, asksForEvaluated, dynamicAnchors } = schema;
    if (++this.nesting > MAX_NESTING) throw new RangeError('references without end');
    this.work.spend(checks.length || 1);
    const enters = dynamicAnchors.size > 0 && !this.scope.has(dynamicAnchors);
    if (enters) this.scope.add(dynamicAnchors);

    // Each schema has its own, since it sees nothing of its siblings, and counts for nothing if it fails.
    const own: Evaluated | undefined = asksForEvaluated || evaluated ? new Set() : undefined;
    let problem: string | undefined;
    for (const check of checks) {
      problem = check(value, this, own);
      if (problem !== undefined) break;
    }
    if (own) this.work.spend(4 + 4 * own.size);
    if (own && evaluated && problem === undefined) for (const key of own) evaluated.add(key);

    if (enters) this.scope.delete(dynamicAnchors);
    this.nesting--;
    return problem;
  }

  applyTo(key: string | number, schema: Subschema, member: Json): string | undefined {
    this.path.push(key);
    const problem = this.apply(schema, member);
    if (problem === undefined) this.path.pop();
    return problem;
  }

  /** For a branch, whose failure is not yet the value's. */
  matches(schema: Subschema, value: Json, evaluated?: Evaluated): boolean {
    const depth = this.path.length;
    if (this.apply(schema, value, evaluated) === undefined) return true;
    this.work.spend(STEPS_PER_FAILURE);
    if (this.path.length > depth) this.path.length = depth;
    return false;
  }
}
