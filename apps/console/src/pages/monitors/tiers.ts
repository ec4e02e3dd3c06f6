export interface Policy {
  version: number;
  document: unknown;
}

interface Tier {
  name: string;
  monitors?: string[];
  rule?: unknown;
}

export function tiersOf({ document }: Policy): Tier[] {
  return (document as { tiers?: Tier[] }).tiers ?? [];
}

export function withRule(policy: Policy, name: string, rule: unknown): object {
  const tiers = tiersOf(policy).map((tier) => (tier.name === name ? { ...tier, rule } : tier));
  return { ...(policy.document as object), tiers };
}
