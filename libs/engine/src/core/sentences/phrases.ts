// The parts of sentences that several events share.
import {
  GROUP_PREFIX,
  WORKSPACE_SUBJECT,
  type Access,
  type DataOf,
  type DenialCode,
  type GrantTerms,
  type IncidentScope,
  type Seriousness,
  type Stage,
  type TierDemand,
} from '@docket/events';
import { counted, listed, minuteOf } from './words';

export type Namer = (principal: string) => string;

const VERBS: Record<Access, string> = {
  READ: 'read',
  ADD: 'add to',
  REPLACE: 'change',
  REMOVE: 'remove from',
  CALL: 'call',
};

const CAUSES: Record<string, string> = {
  operator: 'by order',
  fault: 'because a deadline could not be recorded',
  restore: 'after a restore from backup',
  denials: 'after repeated denials',
  loops: 'after repeating a denied proposal',
  finding: 'after a finding',
  lease: "as the observer's lease ran out",
  card: 'as its alignment card expired',
};

const CONFLICTS: Partial<Record<Stage, string>> = {
  SESSION: 'its session is for someone else',
  FREEZE: 'the tree was frozen',
  TIERS: 'a tier had come to ask more',
  REVIEW: 'a review of it no longer counted',
};

const DENIALS: Record<DenialCode, string> = {
  REVOKED: 'its agent is revoked',
  HALTED: 'the workspace was halted',
  SUSPENDED: 'its agent was suspended',
  MALFORMED: 'it was malformed',
  FORBIDDEN: 'it was not permitted',
  CONFLICT: 'it did not fit the tree as it stood',
  SCHEMA: 'it did not fit a schema',
  INVARIANT: 'it would break an invariant',
  BUDGET: 'it would exceed a budget',
  MONITORS: 'its monitors did not pass it',
  REVIEW: 'a reviewer rejected it',
  DEADLINE: 'its deadline passed',
  WITHDRAWN: 'it was withdrawn',
  ERROR: 'a rule could not be worked out',
};

export const RECIPIENTS = { AUTHORITY: 'an authority', PROVIDER: 'the provider', OTHER: 'someone else' };

export const SERIOUSNESS: Record<Seriousness, string> = {
  NOT_SERIOUS: 'not serious',
  SERIOUS: 'serious',
  DEATH: 'involving a death',
  WIDESPREAD: 'a widespread infringement',
  CRITICAL_INFRASTRUCTURE: 'a disruption of critical infrastructure',
};

export function causeInWords(trigger: string): string {
  return CAUSES[trigger] ?? `by the rule ${trigger}`;
}

export function subjectInWords(subject: string, who: Namer): string {
  return subject === WORKSPACE_SUBJECT ? 'the workspace' : who(subject);
}

function holderInWords(name: string, who: Namer): string {
  return name.startsWith(GROUP_PREFIX) ? `the group ${name.slice(GROUP_PREFIX.length)}` : who(name);
}

/** Why a proposal was denied. A code alone does not tell the user from a reviewer, or a session from a tree. */
export function denialInWords(code: DenialCode, { stage, rule }: DataOf<'ProposalDecided'>): string {
  if (stage === 'CONFIRMATION')
    return code === 'REVIEW' ? 'the user said no' : 'the user did not confirm it in time';
  if (code === 'BUDGET' && rule !== undefined) return `it would exceed the budget ${rule}`;
  return (code === 'CONFLICT' && stage && CONFLICTS[stage]) || DENIALS[code];
}

/** "2 reviews by the group leads" */
export function reviewsInWords(
  { from, count }: NonNullable<TierDemand['reviewers']> = { count: 1 },
  who: Namer = String,
): string {
  const reviews = count === 1 ? 'a review' : `${count} reviews`;
  return from ? `${reviews} by ${from.map((name) => holderInWords(name, who)).join(' or ')}` : reviews;
}

/** "allowed payer to call pay_invoice when args.amount < 100" */
export function grantInWords(
  { to, effect, access, resource, when, expiresAt, message }: GrantTerms,
  who: Namer,
): string {
  const holder = holderInWords(to, who);
  const place =
    resource === 'tool:*'
      ? 'any tool'
      : resource
          .replace(/^tool:/, '')
          .replace(
            /^tree:([^/]+)(\/.*)?$/s,
            (_, tree: string, path?: string) => `${path ? `${path} in ` : ''}the tree ${tree}`,
          );
  return [
    `${effect === 'DENY' ? 'forbade' : 'allowed'} ${holder} to ${listed(access.map((each) => VERBS[each]))} ${place}`,
    when === undefined ? '' : ` when ${when}`,
    expiresAt === undefined ? '' : `, until ${minuteOf(expiresAt)}`,
    message === undefined ? '' : `, ${effect === 'DENY' ? 'saying' : 'and otherwise says'} “${message}”`,
  ].join('');
}

/** "grant 41", or "ann's role operator" */
export function accessRowInWords(row: string, who: Namer): string {
  const [holder = '', role] = row.split('/');
  return role === undefined ? `grant ${row}` : `${who(holder)}'s role ${role.toLowerCase()}`;
}

/** "payer's call to pay_invoice" */
export function proposalInWords(
  { agent, tree, tool, drill }: DataOf<'ProposalSubmitted'>,
  who: Namer,
): string {
  const action = tree === undefined ? `call to ${tool ?? 'a tool'}` : `patch on ${tree}`;
  return `${drill ? 'a drill of ' : ''}${who(agent)}'s ${action}`;
}

export function demandInWords(
  { name, judging, reviewSeconds, reviewers, confirmBy }: TierDemand,
  who: Namer,
): string {
  const asks = [
    ...(judging ? [`${ruleInWords(judging.rule)} ${listed(judging.monitors)}`] : []),
    ...(reviewSeconds === undefined ? [] : [reviewsInWords(reviewers, who)]),
    ...(confirmBy === undefined ? [] : ["the user's confirmation"]),
  ];
  return `${name}, which asks for ${asks.join(', and ') || 'nothing more'}`;
}

export function ruleInWords(rule: NonNullable<TierDemand['judging']>['rule']): string {
  if (rule === 'all') return 'the approval of';
  if ('atLeast' in rule) return `at least ${rule.atLeast} of`;
  return 'sources' in rule ? `${rule.sources} sources among` : 'monitors that do not fail together, among';
}

export function scopeInWords(
  { proposals, sessions = [], agents, trees, tools, since, until }: IncidentScope,
  who: Namer,
): string {
  const lists = { proposal: proposals.map(String), agent: agents.map(who), tree: trees, tool: tools };
  return [
    ...Object.entries(lists).flatMap(([noun, names]) =>
      names.length === 0 ? [] : `${noun}${names.length > 1 ? 's' : ''} ${listed(names)}`,
    ),
    ...sessions.map((position) => `the session that begins at position ${position}`),
    ...(since === undefined ? [] : [`from ${minuteOf(since)}`]),
    ...(until === undefined ? [] : [`until ${minuteOf(until)}`]),
  ].join('; ');
}

/** From the leaf alone, and so also once retention has dropped a what-if's own words. */
export function answerInWords({
  decisions,
  changed,
  failed,
  erased,
  unknown = 0,
}: DataOf<'WhatIfKept'>['answer']): string {
  return [
    `${changed} of ${counted(decisions, 'decision')} would have come out otherwise`,
    failed > 0 && `a rule fails on ${failed}`,
    erased > 0 && `${erased} could not be made again`,
    unknown > 0 && `the effect on ${unknown} cannot be known`,
  ]
    .filter(Boolean)
    .join(', and ');
}

const COMMANDS: Partial<Record<string, string>> = {
  apply: 'apply a manifest',
  grant: 'give a grant',
  register: 'register a principal',
  resume: 'resume a principal',
  revoke: 'revoke a principal',
  erase: 'erase content',
  rotateKey: 'replace a key',
  revertPatches: 'undo patches',
};

/** Such as "to thaw the tree". A mutation's name is a verb and its object. */
export function commandInWords(command: string): string {
  return `to ${
    COMMANDS[command] ??
    command
      .replace(/[A-Z]/, (letter) => ` the ${letter}`)
      .replace(/(?<=[a-z])[A-Z]/g, ' $&')
      .toLowerCase()
  }`;
}
