import { nodeAt, parsePointer, type Json, type Path } from '@docket/json';
import type { PolicyDocument } from '../../gate/policy';
import { readsEverything } from '../../model/permissions';
import { Rights } from '../../rules/grants/rights';
import type { TreeReader } from '../../rules/grants/visible';
import { WriteReach } from '../../rules/grants/write-reach';
import { foldName } from '../../rules/resources/names';
import { liesAlong } from '../../rules/resources/pattern';
import { writableSchema } from './writable-schema';

type Section = NonNullable<PolicyDocument['trees']>[string];

export interface RulesOfTree {
  schemas: { at: string; schema: Json; message?: string }[];
  invariants: { name: string; at: string; message?: string; expr?: string }[];
}

/**
 * The rules at, above and beneath a path. All but operators and auditors get those for where they may write, and no
 * expression. A tree on which the reader has no grant looks like no tree.
 */
export function rulesOfTree(
  name: string,
  path: Path,
  { state, principal, time }: TreeReader,
): RulesOfTree | undefined {
  const rights = readsEverything(principal) ? undefined : new Rights(state, principal, time);
  if (!state.trees.has(name) || rights?.hasAnyOn(name) === false) return undefined;
  const reach = rights && new WriteReach(rights, name);
  const { schemas = {}, invariants = [] } = (nodeAt(state.policy?.document, ['trees', name]) ??
    {}) as Section;
  const patternOf = (at: string): Path => (parsePointer(at) ?? []).map(foldName);
  const isShown = (at: string): boolean =>
    liesAlong(patternOf(at), path, true) && reach?.of(patternOf(at)) !== 'none';
  return {
    schemas: Object.entries(schemas)
      .filter(([at]) => isShown(at))
      .map(([at, schema]) => ({
        at,
        schema: reach ? writableSchema(schema, patternOf(at), reach) : schema,
        message: nodeAt(schema, ['message']) as string | undefined,
      })),
    invariants: invariants
      .filter(({ at }) => isShown(at))
      .map(({ name, at, message, expr }) => ({ name, at, message, expr: reach ? undefined : expr })),
  };
}
