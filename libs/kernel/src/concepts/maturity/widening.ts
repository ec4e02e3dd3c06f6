import type { Json } from '@docket/json';
import type { PolicyDocument } from '../../gate/policy';
import { covers, inAnySpelling, parseResource, type Resource } from '../../rules/resources/resource';

/** The tiers that match something under the new policy which they did not under the old. */
export function widenedTiers(before: Json | undefined, after: Json): string[] {
  const earlier = matchesIn(before);
  return [...matchesIn(after)].flatMap(([name, match]) => {
    const was = earlier.get(name);
    return was && match.some((place) => !was.some((old) => covers(old, place))) ? name : [];
  });
}

/** From the document itself, which was checked when it was set, so that a fold need not compile it. */
function matchesIn(document: Json | undefined): Map<string, Resource[]> {
  const { tiers = [] } = (document ?? {}) as PolicyDocument;
  return new Map(tiers.map(({ name, match }) => [name, match.map(parseResource).map(inAnySpelling)]));
}
