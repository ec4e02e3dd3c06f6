// A policy's rules in plain words, for the policy's page and for what Activity says has changed.
import type { Place } from '@docket/events';
import type { Json } from '@docket/json';
import { tiersSection, type ObserverRules } from '@docket/kernel';
import { describeNeeds } from '@docket/stats';
import { counted, listed, readable } from './words';

/** A rule that is given whole, such as a schema, is cut here. */
export const MAX_RULE_LENGTH = 2000;

const STOPS = { SUSPEND: 'suspends the agent', REVOKE: 'revokes the agent', HALT: 'halts the workspace' };
const UNITS = { day: 86_400, hour: 3600, minute: 60 };
const OBSERVER_TITLES: Record<string, string> = {
  denials: 'Stop on repeated denials',
  loops: 'Stop on a loop',
  lease: 'Stop on a silent observer',
};

export function ruleTitle(name: string, [top, second, third]: Place): string {
  if (top === 'redact') return 'Secret to mask';
  if (top !== 'observer') return name.replace(/^./, (first) => first.toUpperCase());
  return second === 'findings' ? `Stop on a ${third} finding` : (OBSERVER_TITLES[String(second)] ?? name);
}

/** Between them, the clauses hold all that the rule says. Undefined for one that reads best as it was written. */
export function clausesOf([top, second, third]: Place, rule: Json): string[] | undefined {
  const { at, expr, message, source, family } = (rule ?? {}) as Record<string, string | undefined>;
  if (top === 'tiers') return tierClauses(rule);
  if (top === 'observer') return observerClauses(second, rule);
  if (top === 'ruleMonitors')
    return present(
      `approves when ${expr}`,
      source && `reads ${source}`,
      family && `is of the family ${family}`,
    );
  if (top === 'trees' && third === 'invariants')
    return present(`at ${at || 'the root'}, requires ${expr}`, message && `otherwise says “${message}”`);
  return undefined;
}

export function ruleInFull(place: Place, rule: Json): string {
  return (
    clausesOf(place, rule)?.join('; ') ?? (typeof rule === 'string' ? rule : readable(rule, MAX_RULE_LENGTH))
  );
}

function tierClauses(written: Json): string[] | undefined {
  const tier = tiersSection.safeParse([written]).data?.[0];
  if (!tier) return undefined;
  const { match, monitors, review, maturity } = tier;
  const share = (part: number): string => `${Number((100 * part).toPrecision(12))}%`;
  return [
    `covers ${listed(match)}`,
    ...(monitors.length === 0
      ? ['has no monitors']
      : present(
          `is judged by ${listed(monitors)} within ${period(tier.deadlineSeconds)}`,
          `requires ${needsOf(tier.rule)}`,
          tier.showJustification && "shows monitors the agent's justification",
        )),
    review === 'never'
      ? 'needs no review'
      : `needs a review within ${period(tier.reviewDeadlineSeconds)}, ${review === 'always' ? 'every time' : 'until the agent is mature'}`,
    ...present(
      review === 'untilMature' &&
        `counts an agent as mature once fewer than ${share(maturity.tolerance)} of its proposals are bad, with ${share(1 - maturity.alpha)} confidence`,
      review === 'untilMature' &&
        `checks ${share(maturity.sampleRate)} of a mature agent's approvals afterwards`,
    ),
  ];
}

function needsOf(rule: Json | undefined): string {
  const { atLeast, sources, failProne, margin = 1 } = (rule ?? {}) as Record<string, number | undefined>;
  if (atLeast) return describeNeeds(`atLeast:${atLeast}`);
  if (sources) return describeNeeds(`sources:${sources}`);
  if (!Array.isArray(failProne)) return describeNeeds('all');
  return `${describeNeeds(`failProne:${margin}`)} (${(failProne as string[][]).map(listed).join(' / ')})`;
}

function observerClauses(kind: Place[number] | undefined, rule: Json): string[] | undefined {
  if (kind === 'findings') return [STOPS[rule as keyof typeof STOPS]];
  if (kind === 'lease') {
    const { observer, seconds } = rule as NonNullable<ObserverRules['lease']>;
    return [`${STOPS.HALT} if ${observer} sends no heartbeat for ${period(seconds)}`];
  }
  if (kind !== 'denials' && kind !== 'loops') return undefined;
  const { count, withinSeconds, then } = rule as NonNullable<ObserverRules['denials']>;
  const what = `${counted(count, 'denial')}${kind === 'loops' ? ' of the same proposal' : ''}`;
  return [`${STOPS[then]} after ${what} within ${period(withinSeconds)}`];
}

/** In the largest unit that keeps it exact. */
function period(seconds: number): string {
  const [unit, size] = Object.entries(UNITS).find(([, each]) => seconds % each === 0) ?? ['second', 1];
  return counted(seconds / size, unit);
}

function present(...clauses: (string | false | undefined)[]): string[] {
  return clauses.filter((clause) => typeof clause === 'string' && clause !== '') as string[];
}
