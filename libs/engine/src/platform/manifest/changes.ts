import type { ManifestChange } from '@docket/contract';
import {
  GROUP_PREFIX,
  type CardTerms,
  type DataOf,
  type GrantTerms,
  type InputType,
  type Payload,
} from '@docket/events';
import { differences, formatPointer, nodeAt, type Json } from '@docket/json';
import { cardRulesOf, policyChanges, type CardRules, type WorkspaceState } from '@docket/kernel';
import { describeOrder } from './orders';

const MAX_VALUE_LENGTH = 200;

/** What an input changes, in words. Each line that takes a rule away starts with "remove". */
export function describeChange(
  payload: Payload<InputType>,
  before: WorkspaceState,
  maxValueLength = MAX_VALUE_LENGTH,
): Omit<ManifestChange, 'position'> {
  const { type, data } = payload;
  const change = (
    action: ManifestChange['action'],
    ...lines: string[]
  ): Omit<ManifestChange, 'position'> => ({
    type,
    action,
    summary: lines.join('\n'),
  });
  switch (type) {
    case 'PrincipalRegistered': {
      const groups = data.groups.length > 0 ? `, in ${data.groups.join(', ')}` : '';
      const owner = data.owner === undefined ? '' : `, owned by ${data.owner}`;
      const expiry =
        data.keyExpiresAt === undefined ? '' : `, with a key that expires at ${data.keyExpiresAt}`;
      return change(
        'ADD',
        `principal ${data.principal} (${data.roles.join(', ')}${groups})${owner}${expiry}`,
      );
    }
    case 'PrincipalUpdated': {
      const current = before.principals.get(data.principal);
      const fields = (['roles', 'groups', 'family', 'source', 'publicKey', 'owner', 'keyExpiresAt'] as const)
        .filter((field) => data[field] !== undefined)
        .map((field) => `${field} ${describeReplacement(current?.[field], data[field])}`);
      return change(
        'UPDATE',
        `principal ${data.principal}: ${fields.join('; ')}`,
        ...(data.owner === null && current?.owner ? [`remove its owner, ${current.owner}`] : []),
        ...(data.keyExpiresAt === null && current?.keyExpiresAt
          ? [`remove its key's expiry at ${current.keyExpiresAt}`]
          : []),
        ...denialsLeft(data, before),
      );
    }
    case 'ModeSet':
      return change(
        'UPDATE',
        `principal ${data.principal}: mode ${data.mode}`,
        ...(data.mode === 'SHADOW' && before.principals.has(data.principal)
          ? ['remove enforcement: its denied calls will run']
          : []),
      );
    case 'RuntimeSet':
      return change('UPDATE', `principal ${data.principal}: runtime ${data.runtime}`);
    case 'CardSet': {
      const lists = (['bounded', 'escalated', 'forbidden'] as const).map(
        (list) => `${list} ${describeValue(data[list], maxValueLength)}`,
      );
      const until = data.expiresAt === undefined ? '' : `; until ${data.expiresAt}`;
      const { terms, rules } = before.cards.get(data.agent) ?? {};
      const summary = `card of ${data.agent}: ${lists.join('; ')}${until}`;
      if (!terms) return change('ADD', summary);
      const newRules = cardRulesOf({ ...payload, position: before.size, time: before.time, actor: '' });
      return change('UPDATE', summary, ...limitsLifted(terms, data), ...rulesLifted(rules, newRules));
    }
    case 'TreeCreated':
      return change('ADD', `tree ${data.name}`);
    case 'GrantIssued':
      return change(
        'ADD',
        `grant ${describeTerms(data)}${data.replaces === undefined ? '' : `, in place of grant ${data.replaces}`}`,
      );
    case 'GrantEnded': {
      const grant = before.grants.get(data.grant);
      return change('END', `grant ${data.grant}${grant ? `: ${describeTerms(grant)}` : ''}`);
    }
    case 'PolicySet':
      if (!before.policy && maxValueLength === MAX_VALUE_LENGTH) return change('ADD', 'policy');
      return change(
        before.policy ? 'UPDATE' : 'ADD',
        'policy',
        ...describePolicy(before.policy?.document, data.document, maxValueLength),
      );
    default:
      return change(...describeOrder(payload, before));
  }
}

export function describeTerms({
  to,
  effect,
  access,
  resource,
  when,
  message,
  expiresAt,
}: GrantTerms): string {
  const limits = `${when === undefined ? '' : ` when ${inOneLine(when)}`}${expiresAt === undefined ? '' : ` until ${expiresAt}`}`;
  const words = message === undefined ? '' : `, saying ${describeValue(message)}`;
  return `${effect} ${access.join(', ')} on ${resource} to ${to}${limits}${words}`;
}

function inOneLine(text: string): string {
  return text.trim().replace(/\s*\n\s*/g, ' ');
}

function denialsLeft({ principal, groups }: DataOf<'PrincipalUpdated'>, before: WorkspaceState): string[] {
  const left = (before.principals.get(principal)?.groups ?? []).filter(
    (group) => groups && !groups.includes(group),
  );
  const grantees = left.map((group) => GROUP_PREFIX + group);
  return [...before.grants.heldBy(grantees, before.time)]
    .filter(({ effect }) => effect === 'DENY')
    .map((grant) => `remove ${principal} from under grant ${grant.id}: ${describeTerms(grant)}`);
}

function limitsLifted(before: CardTerms, after: CardTerms): string[] {
  const lines = [
    ...before.forbidden
      .filter((action) => !after.forbidden.includes(action))
      .map((action) => `remove the ban on ${action}`),
    ...before.escalated
      .filter((action) => after.bounded.includes(action))
      .map((action) => `remove the need of a person for ${action}`),
  ];
  if (before.expiresAt !== undefined && after.expiresAt === undefined)
    lines.push(`remove the expiry at ${before.expiresAt}`);
  return lines;
}

function rulesLifted(before: CardRules | undefined, after: CardRules | undefined): string[] {
  const describe = ({ triggers = [], limit }: Partial<CardRules> = {}): string[] => [
    ...triggers.map(({ action, condition }) => `the trigger to ${action} when ${condition}`),
    ...(limit ? [`the limit of ${limit.amount} ${limit.currency}`] : []),
  ];
  const [old, now] = [describe(before), describe(after)];
  return [
    ...old.filter((rule) => !now.includes(rule)).map((rule) => `remove ${rule}`),
    ...now.filter((rule) => !old.includes(rule)).map((rule) => `add ${rule}`),
  ];
}

function describePolicy(current: Json | undefined, next: Json, maxLength: number): string[] {
  return policyChanges(current, next).flatMap(({ rule, place, before, after }) => {
    if (after === undefined) return `remove ${rule}: ${describeValue(before, maxLength)}`;
    if (before === undefined) return `add ${rule}: ${describeValue(after, maxLength)}`;
    return describeDifferences(before, after, place.map(String), maxLength).map(
      (line) => `${line} (${rule})`,
    );
  });
}

function describeDifferences(before: Json, after: Json, place: string[], maxLength: number): string[] {
  return differences(before, after).map(({ kind, path }) => {
    const [old, now] = [nodeAt(before, path), nodeAt(after, path)];
    const values =
      kind === 'REMOVE' ? describeValue(old, maxLength) : describeReplacement(old, now, maxLength);
    return `${kind.toLowerCase()} ${formatPointer([...place, ...path])}: ${values}`;
  });
}

function describeReplacement(old: Json | undefined, now: Json | undefined, maxLength?: number): string {
  return [...(old === undefined ? [] : [old]), now]
    .map((each) => describeValue(each, maxLength))
    .join(' -> ');
}

export function describeValue(value: Json | undefined, maxLength = MAX_VALUE_LENGTH): string {
  const text = JSON.stringify(value);
  return text.length > maxLength ? `${text.slice(0, maxLength)}...` : text;
}
