import type { Json } from '@docket/json';
import type { PolicyDocument } from '../../gate/policy';
import { covers, inAnySpelling, parseResource, type Resource } from '../../rules/resources/resource';

/** One way into a tier: its own `match`, or that of a budget whose excess it takes. */
interface Entrance {
  place: Resource;
  when?: string;
  budget?: string;
}

/** The tiers that may take something under the new policy which they did not under the old. */
export function widenedTiers(before: Json | undefined, after: Json): string[] {
  const earlier = entrancesIn(before);
  return [...entrancesIn(after)].flatMap(([name, entrances]) => {
    const was = earlier.get(name);
    return was && entrances.some((entrance) => !was.some((old) => includes(old, entrance))) ? name : [];
  });
}

/** Two conditions cannot be compared, so any other counts as wider. */
function includes(old: Entrance, { place, when, budget }: Entrance): boolean {
  const isUnconditional = old.when === undefined && old.budget === undefined;
  return covers(old.place, place) && (isUnconditional || (old.when === when && old.budget === budget));
}

/** From the document itself, which was checked when it was set, so that a fold need not compile it. */
function entrancesIn(document: Json | undefined): Map<string, Entrance[]> {
  const { tiers = [], budgets = [] } = (document ?? {}) as PolicyDocument;
  const through = ({ match = [], when }: { match?: string[]; when?: string }, budget?: string): Entrance[] =>
    match.map((text) => ({ place: inAnySpelling(parseResource(text)), when, budget }));
  return new Map(
    tiers.map((tier) => [
      tier.name,
      [
        ...through(tier),
        ...budgets.flatMap((budget) => (budget.over === tier.name ? through(budget, budget.name) : [])),
      ],
    ]),
  );
}
