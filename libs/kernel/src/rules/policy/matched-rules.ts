import type { Place, Refusal } from '@docket/events';
import { z } from 'zod';
import type { Resource, Target } from '../resources/resource';
import { ResourceIndex } from '../resources/resource-index';
import type { RuleCompiler } from './rule-compiler';

const YEAR_SECONDS = 366 * 86_400;
/** Agents choose the names of tools, so not every one can be kept. */
const CACHED_TOOLS = 1000;

export const seconds = z.number().min(0.001, 'must be above 0').max(YEAR_SECONDS, 'must be a year at most');
/** Without quotes, YAML reads `[user, args.id]` as a list and `1` as a number. */
export const formulaText = z.string('must be an expression as text. In YAML, put quotes round it');
export const matchList = z.array(z.string()).min(1, 'must list at least one resource');

export interface Matching {
  match: Resource[];
  /** As the policy spells them. */
  written: string[];
  /** The part of `match` that comes from entries which could not be saved today. */
  refused: { places: Resource[]; refusal: Refusal }[];
}

export function compileMatch(written: string[], place: Place, compiler: RuleCompiler): Matching {
  const entries = written.map((text, index) => compiler.resource([...place, index], text));
  return {
    match: entries.flatMap(({ places }) => places),
    written,
    refused: entries.flatMap(({ places, refusal }) => (refusal ? { places, refusal } : [])),
  };
}

/** Finds the rules of one list of the policy whose `match` bears on a proposal. It gives their names, in the list's order. */
export class MatchIndex {
  /** The number of entries in all `match` lists. */
  readonly size: number;
  private readonly index = new ResourceIndex<number>();
  private readonly byTool = new Map<string, readonly string[]>();

  constructor(rules: readonly { name: string; match: Resource[] }[]) {
    rules.forEach(({ name, match }, order) => match.forEach((place) => this.index.add(place, name, order)));
    this.size = rules.reduce((sum, { match }) => sum + match.length, 0);
  }

  forTool(tool: string): readonly string[] {
    let names = this.byTool.get(tool);
    if (names) return names;
    if (this.byTool.size >= CACHED_TOOLS) this.byTool.clear();
    this.byTool.set(tool, (names = this.search([{ tool }])));
    return names;
  }

  at(targets: readonly Target[]): readonly string[] {
    if (this.size === 0) return [];
    const [first] = targets;
    return first && targets.length === 1 && 'tool' in first ? this.forTool(first.tool) : this.search(targets);
  }

  private search(targets: readonly Target[]): string[] {
    const { index } = this;
    const places = new Set(
      targets.flatMap((target) =>
        'tool' in target
          ? index.forTool(target.tool)
          : [...index.covering(target.tree, target.path), ...index.beneath(target.tree, target.path)],
      ),
    );
    return [...new Map([...places].flatMap((place) => [...place]))]
      .sort(([, [a = 0]], [, [b = 0]]) => a - b)
      .map(([name]) => name);
  }
}
