/** When a tier's monitors have approved a proposal, as a policy writes it. */
export type ApprovalRule =
  'all' | { atLeast: number } | { sources: number } | { failProne: string[][]; margin: number };

export type Unavailability = 'REVOKED' | 'SUSPENDED' | 'KEY_DISABLED' | 'KEY_EXPIRED' | 'NOT_A_MONITOR';

export interface Monitor {
  id: string;
  /** The evidence that it reads. A monitor without one counts toward no `sources` rule. */
  source?: string;
  /** The model that it runs on. */
  family?: string;
  /** Why it cannot answer at present. Only an estimate heeds this. */
  unavailable?: Unavailability;
}

/**
 * Whether the approvers meet the rule. Approvers that are not among the monitors count for nothing,
 * and no rule is met without an approval.
 */
export function meetsRule(
  rule: ApprovalRule,
  monitors: readonly Monitor[],
  approvers: ReadonlySet<string>,
): boolean {
  const approving = monitors.filter(({ id }) => approvers.has(id));
  if (approving.length === 0) return false;
  if (rule === 'all') return approving.length === monitors.length;
  if ('atLeast' in rule) return approving.length >= rule.atLeast;
  if ('sources' in rule) return sourcesOf(approving).size >= rule.sources;
  return rule.failProne.every((set) => approving.filter(({ id }) => !set.includes(id)).length >= rule.margin);
}

export function sourcesOf(monitors: readonly Monitor[]): Set<string> {
  return new Set(monitors.flatMap(({ source }) => (source ? [source] : [])));
}
