// The policy with the rules that name a node at its new place.
import { formatPointer, parsePointer, type Json } from '@docket/json';
import type { PolicyDocument } from '../../gate/policy';
import type { Move } from '../../model/moves';
import { movedPattern, movedResource } from '../../rules/resources/moved-patterns';

export interface MovedRule {
  kind: 'SCHEMA' | 'INVARIANT' | 'TIER' | 'BUDGET';
  /** A schema goes by its old pattern. */
  name: string;
  /** Resources. */
  from: string;
  to: string;
}

export interface MovedPolicy {
  document: Json;
  /** If there are none, the document is as it was. */
  rules: MovedRule[];
}

export function movedPolicy(current: Json | undefined, move: Move): MovedPolicy {
  const document = structuredClone(current ?? {});
  const { tiers = [], budgets = [], trees = {} } = document as PolicyDocument;
  const rules: MovedRule[] = [];
  const atNewPlace = (kind: MovedRule['kind'], name: string, at: string): string => {
    const pattern = movedPattern(parsePointer(at) ?? [], move, true);
    if (!pattern) return at;
    rules.push({
      kind,
      name,
      from: `tree:${move.tree}${at}`,
      to: `tree:${move.tree}${formatPointer(pattern)}`,
    });
    return formatPointer(pattern);
  };
  const moveMatch = (
    kind: MovedRule['kind'],
    { name, match = [] }: { name: string; match?: string[] },
  ): void =>
    match.forEach((from, index) => {
      const to = movedResource(from, move, true);
      if (to === undefined) return;
      match[index] = to;
      rules.push({ kind, name, from, to });
    });

  const section = Object.hasOwn(trees, move.tree) ? trees[move.tree] : undefined;
  if (section?.schemas) {
    const entries = Object.entries(section.schemas);
    section.schemas = Object.fromEntries(
      entries.map(([at, schema]) => [atNewPlace('SCHEMA', at, at), schema]),
    );
  }
  for (const invariant of section?.invariants ?? [])
    invariant.at = atNewPlace('INVARIANT', invariant.name, invariant.at);
  for (const tier of tiers) moveMatch('TIER', tier);
  for (const budget of budgets) moveMatch('BUDGET', budget);
  return { document, rules };
}
