// A policy's rules in plain words, for the policy's page and for what Activity says has changed.
import type { Place } from '@docket/events';
import type { Json } from '@docket/json';
import { budgetsSection, periodInWords, tiersSection, type ObserverRules } from '@docket/kernel';
import { describeNeeds } from '@docket/stats';
import { reviewsInWords } from './phrases';
import { counted, listed, readable } from './words';

/** A rule that is given whole, such as a schema, is cut here. */
export const MAX_RULE_LENGTH = 2000;

const STOPS = { SUSPEND: 'suspends the agent', REVOKE: 'revokes the agent', HALT: 'halts the workspace' };
const OBSERVER_TITLES: Record<string, string> = {
  denials: 'Stop on repeated denials',
  loops: 'Stop on a loop',
  lease: 'Stop on a silent observer',
};

const SETTING_TITLES: Record<string, string> = {
  results: 'Results to record',
  messages: 'Messages to record',
  idleSeconds: 'Idle sessions',
};

export function ruleTitle(name: string, [top, second, third]: Place): string {
  if (top === 'redact') return 'Secret to mask';
  if (top === 'record' || top === 'sessions') return SETTING_TITLES[String(second)] ?? name;
  if (top !== 'observer') return name.replace(/^./, (first) => first.toUpperCase());
  return second === 'findings' ? `Stop on a ${third} finding` : (OBSERVER_TITLES[String(second)] ?? name);
}

/** Between them, the clauses hold all that the rule says. Undefined for one that reads best as it was written. */
export function clausesOf([top, second, third]: Place, rule: Json): string[] | undefined {
  const { at, expr, message, source, family } = (rule ?? {}) as Record<string, string | undefined>;
  if (top === 'tiers') return tierClauses(rule);
  if (top === 'budgets') return budgetClauses(rule);
  if (top === 'remember') return memoryClauses(rule);
  if (top === 'record' || top === 'sessions') return settingClauses(second, rule);
  if (top === 'observer') return observerClauses(second, rule);
  if (top === 'ruleMonitors')
    return present(
      `approves when ${expr}`,
      source && `reads ${source}`,
      family && `is of the family ${family}`,
      message && `otherwise says “${message}”`,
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
  const { match, when, monitors, review, reviewers, maturity, message } = tier;
  const from = reviewers?.from === undefined ? undefined : [reviewers.from].flat();
  const wait = periodInWords(tier.reviewDeadlineSeconds);
  const share = (part: number): string => `${Number((100 * part).toPrecision(12))}%`;
  return [
    match.length === 0 ? 'covers only what is over a budget' : covering(match, when),
    ...(monitors.length === 0
      ? ['has no monitors']
      : present(
          `is judged by ${listed(monitors)} within ${periodInWords(tier.deadlineSeconds)}`,
          `requires ${needsOf(tier.rule)}`,
          tier.showJustification && "shows monitors the agent's justification",
          tier.showSession && 'shows monitors the session',
        )),
    review === 'never'
      ? 'needs no review'
      : `needs ${reviewsInWords(reviewers && { from, count: reviewers.count })} within ${wait}, ${review === 'always' ? 'every time' : 'until the agent is mature'}`,
    ...present(
      review === 'untilMature' &&
        `counts an agent as mature once fewer than ${share(maturity.tolerance)} of its proposals are bad, with ${share(1 - maturity.alpha)} confidence`,
      review === 'untilMature' &&
        `checks ${share(maturity.sampleRate)} of a mature agent's approvals afterwards`,
      tier.confirm && `needs the user's confirmation within ${wait}`,
      message && `says “${message}” when it denies`,
    ),
  ];
}

function budgetClauses(written: Json): string[] | undefined {
  const budget = budgetsSection.safeParse([written]).data?.[0];
  if (!budget) return undefined;
  const { match, when, sum, per, max, withinSeconds, counts, over, message } = budget;
  const amount = max.toLocaleString('en', { maximumFractionDigits: 20 });
  const limit =
    sum === undefined ? `${amount} proposal${max === 1 ? '' : 's'}` : `${sum} to add up to ${amount}`;
  return present(
    covering(match, when),
    `allows ${limit} within ${periodInWords(withinSeconds)}`,
    per === undefined ? 'is shared by the whole workspace' : `is counted apart for each ${per}`,
    counts === 'succeeded' ? 'leaves out calls that fail' : 'counts calls that fail too',
    over === undefined ? 'denies what is over it' : `puts what is over it in the tier ${over}`,
    message && `says “${message}” when it denies`,
  );
}

function memoryClauses(written: Json): string[] {
  const { match, when, values, key, value } = written as { match: string[] } & Record<
    string,
    string | undefined
  >;
  if (values === undefined && key === undefined)
    return [covering(match), 'is set when such a call is claimed'];
  const what = values === undefined ? `keeps the latest ${value} for each ${key}` : `collects ${values}`;
  return [covering(match), `${what} when such a call succeeds${when === undefined ? '' : ` and ${when}`}`];
}

function settingClauses(name: Place[number] | undefined, value: Json): string[] | undefined {
  if (name === 'idleSeconds') return [`closes a session after ${periodInWords(value as number)} without use`];
  if (name === 'messages')
    return [
      value ? 'asks harnesses for all messages' : 'asks for messages only if a rule reads what the user said',
    ];
  if (name !== 'results') return undefined;
  if (value === true) return ['keeps the result of every tool'];
  if (!Array.isArray(value) || value.length === 0)
    return ['keeps only the results of tools that a memory covers'];
  return [`keeps the results of ${listed(value as string[])}, and of tools that a memory covers`];
}

function covering(match: string[], when?: string): string {
  return `covers ${listed(match)}${when === undefined ? '' : ` when ${when}`}`;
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
    return [`${STOPS.HALT} if ${observer} sends no heartbeat for ${periodInWords(seconds)}`];
  }
  if (kind !== 'denials' && kind !== 'loops') return undefined;
  const { count, withinSeconds, then } = rule as NonNullable<ObserverRules['denials']>;
  const what = `${counted(count, 'denial')}${kind === 'loops' ? ' of the same proposal' : ''}`;
  return [`${STOPS[then]} after ${what} within ${periodInWords(withinSeconds)}`];
}

function present(...clauses: (string | false | undefined)[]): string[] {
  return clauses.filter((clause) => typeof clause === 'string' && clause !== '') as string[];
}
