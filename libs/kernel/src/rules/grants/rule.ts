import { badInputAt, Refusal, refusingAt, type GrantTerms } from '@docket/events';
import type { Path } from '@docket/json';
import type { Condition, ConditionFailure } from '../../model/checks';
import type { FormerRules } from '../../model/former-rules';
import type { Grant } from '../../model/grant-book';
import { CALL_VARIABLES, compileCondition, NODE_VARIABLES } from '../expressions/condition';
import { parseResource, type Resource } from '../resources/resource';
import { restrictionOf } from '../resources/restrictions';

/** A grant, ready to be checked. */
export interface Rule {
  grant: Grant;
  /** Within the tree; empty for a tool. */
  pattern: Path;
  isFolded?: true;
  condition?: Condition;
}

export interface CompiledTerms {
  places: Resource[];
  condition?: Condition;
  /** Why these terms cannot be saved. Their condition then always fails. */
  refusal?: Refusal;
}

const compiled = new WeakMap<GrantTerms, CompiledTerms & { former?: FormerRules }>();

/** Throws only for a resource that no version of the rules would have stored. */
export function compileTerms(terms: GrantTerms, former?: FormerRules): CompiledTerms {
  const known = compiled.get(terms);
  if (known && known.former === former) return known;
  const fresh = { ...compileAfresh(terms, former), former };
  compiled.set(terms, fresh);
  return fresh;
}

/** Why the terms cannot be saved. Unlike `compileTerms` it keeps nothing, since a manifest may have very many. */
export function refusalOfTerms(terms: GrantTerms, former?: FormerRules): Refusal | undefined {
  return compileAfresh(terms, former).refusal;
}

/** Where a grant applies, without the cost of compiling its condition. */
export function placesOf({ effect, resource }: GrantTerms): CompiledTerms['places'] {
  const parsed = parseResource(resource);
  return effect === 'DENY' ? restrictionOf(parsed).places : [parsed];
}

function compileAfresh({ effect, resource: text, when }: GrantTerms, former?: FormerRules): CompiledTerms {
  const resource = refusingAt('resource', () => parseResource(text));
  const { places, problem } = effect === 'DENY' ? restrictionOf(resource, former) : { places: [resource] };
  const variables = resource.kind === 'tool' ? CALL_VARIABLES : NODE_VARIABLES;
  try {
    if (problem) throw badInputAt(['resource'], `${JSON.stringify(text)} ${problem}`);
    if (when === undefined) return { places };
    const compile = former?.compileCondition ?? compileCondition;
    return { places, condition: refusingAt('when', () => compile(when, variables)) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { places, condition: failingCondition(error), refusal: error };
  }
}

/** Stands for a stored rule that would now be refused. */
export function failingCondition({ message }: Refusal): () => ConditionFailure {
  return () => ({ problem: 'is no longer valid, and must be written again', detail: message });
}
