import { badInputAt, Refusal, refusingAt, type Place } from '@docket/events';
import type { Json, Path } from '@docket/json';
import type { Condition, ConditionFailure, ExpressionTraits, Formula, SchemaCheck } from '../../model/checks';
import type { FormerRules } from '../../model/former-rules';
import { compileCondition } from '../expressions/condition';
import { compileFormula } from '../expressions/formula';
import { failingCondition } from '../grants/rule';
import { parsePattern, parseResource, type Resource } from '../resources/resource';
import { restrictionOf, restrictionOfPattern } from '../resources/restrictions';
import { compileSchema } from '../schemas/json-schema';

export interface RefusedRule {
  /** In the policy, such as `tiers[0].match[1]`. */
  place: Place;
  refusal: Refusal;
}

export interface TreePattern {
  pattern: Path;
  isFolded?: true;
}

/**
 * Compiles the rules of one policy. It notes those that it refuses, rather than throwing: a stored policy may
 * hold some that an earlier version accepted, and the rest of it must go on working.
 */
export class RuleCompiler {
  readonly refused: RefusedRule[] = [];
  /** Every expression that it has compiled. */
  readonly expressions: (ExpressionTraits & { place: Place })[] = [];
  private compileSchema: ((schema: Json) => SchemaCheck) | undefined;

  constructor(private readonly former: FormerRules | undefined) {}

  condition(place: Place, source: string, variables: readonly string[]): Condition {
    const compile = this.former?.compileCondition ?? compileCondition;
    return this.expression(place, () => compile(source, variables));
  }

  formula(place: Place, source: string, variables: readonly string[]): Formula {
    return this.expression(place, () => compileFormula(source, variables));
  }

  schema(place: Place, schema: Json): SchemaCheck | Refusal {
    const compile = (this.compileSchema ??= this.former?.schemaCompiler() ?? compileSchema);
    return this.attempt(place, () => compile(schema));
  }

  resource(place: Place, text: string): { places: Resource[]; refusal?: Refusal } {
    const written = refusingAt(place, () => parseResource(text));
    const { places, problem } = restrictionOf(written, this.former);
    return { places, refusal: this.refuse(place, text, problem) };
  }

  pattern(place: Place, pointer: string): TreePattern & { refusal?: Refusal } {
    const written = refusingAt(place, () => parsePattern(pointer));
    if (this.former?.matchesNamesExactly) return { pattern: written };
    const { places, problem } = restrictionOfPattern(written);
    return { pattern: places[0] ?? written, isFolded: true, refusal: this.refuse(place, pointer, problem) };
  }

  hasRefused(place: Place): boolean {
    return refusalOfRule(this, place) !== undefined;
  }

  private expression<T extends ExpressionTraits>(
    place: Place,
    compile: () => T,
  ): T | (() => ConditionFailure) {
    const expression = this.attempt(place, compile);
    if (expression instanceof Refusal) return failingCondition(expression);
    this.expressions.push({ place, memories: expression.memories });
    return expression;
  }

  private refuse(place: Place, text: string, problem: string | undefined): Refusal | undefined {
    if (problem === undefined) return undefined;
    return this.note(place, new Refusal('BAD_INPUT', `${JSON.stringify(text)} ${problem}`));
  }

  private attempt<T>(place: Place, compile: () => T): T | Refusal {
    try {
      return compile();
    } catch (error) {
      if (error instanceof Refusal) return this.note(place, error);
      throw error;
    }
  }

  private note(place: Place, refusal: Refusal): Refusal {
    this.refused.push({ place, refusal });
    return refusal;
  }
}

/** Why the rule at a place in the policy, or a part of that rule, could not be saved today. */
export function refusalOfRule({ refused }: { refused: RefusedRule[] }, rule: Place): Refusal | undefined {
  return refused.find(({ place }) => rule.every((key, index) => key === place[index]))?.refusal;
}

export function refuseRepeats(names: string[], placeOf: (index: number) => Place): void {
  const seen = new Set<string>();
  names.forEach((name, index) => {
    if (seen.has(name)) throw badInputAt(placeOf(index), `${name} is used twice`);
    seen.add(name);
  });
}
