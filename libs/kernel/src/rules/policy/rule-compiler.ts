import { Refusal, refusingAt } from '@docket/events';
import type { Json, Path } from '@docket/json';
import type { Condition, SchemaCheck } from '../../model/checks';
import type { FormerRules } from '../../model/former-rules';
import { compileCondition } from '../expressions/condition';
import { failingCondition } from '../grants/rule-index';
import { parsePattern, parseResource, type Resource } from '../resources/resource';
import { restrictionOf, restrictionOfPattern } from '../resources/restrictions';
import { compileSchema } from '../schemas/json-schema';

export interface RefusedRule {
  /** In the policy, such as `tiers[0].match[1]`. */
  place: string;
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
  private compileSchema: ((schema: Json) => SchemaCheck) | undefined;

  constructor(private readonly former: FormerRules | undefined) {}

  condition(place: string, source: string, variables: readonly string[]): Condition {
    const compile = this.former?.compileCondition ?? compileCondition;
    const condition = this.attempt(place, () => compile(source, variables));
    return condition instanceof Refusal ? failingCondition(condition) : condition;
  }

  schema(place: string, schema: Json): SchemaCheck | Refusal {
    const compile = (this.compileSchema ??= this.former?.schemaCompiler() ?? compileSchema);
    return this.attempt(place, () => compile(schema));
  }

  resource(place: string, text: string): { places: Resource[]; refusal?: Refusal } {
    const written = refusingAt(place, () => parseResource(text));
    const { places, problem } = restrictionOf(written, this.former);
    return { places, refusal: this.refuse(place, text, problem) };
  }

  pattern(place: string, pointer: string): TreePattern & { refusal?: Refusal } {
    const written = refusingAt(place, () => parsePattern(pointer));
    if (this.former?.matchesNamesExactly) return { pattern: written };
    const { places, problem } = restrictionOfPattern(written);
    return { pattern: places[0] ?? written, isFolded: true, refusal: this.refuse(place, pointer, problem) };
  }

  hasRefused(place: string): boolean {
    return this.refused.some((each) => each.place === place);
  }

  private refuse(place: string, text: string, problem: string | undefined): Refusal | undefined {
    if (problem === undefined) return undefined;
    return this.note(place, new Refusal('BAD_INPUT', `${JSON.stringify(text)} ${problem}`));
  }

  private attempt<T>(place: string, compile: () => T): T | Refusal {
    try {
      return compile();
    } catch (error) {
      if (error instanceof Refusal) return this.note(place, error);
      throw error;
    }
  }

  private note(place: string, refusal: Refusal): Refusal {
    this.refused.push({ place, refusal });
    return refusal;
  }
}
