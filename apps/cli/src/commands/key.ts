import { randomBytes } from 'node:crypto';
import { DocketError, type DocketClient, type Principal, type Registration } from '@docket/client';
import { MAX_OVERLAP_SECONDS } from '@docket/events';
import { requestCommand, type RequestFlags } from '../changes/request';
import { connect } from '../connect';
import { UsageError } from '../failure';
import { count, report, warn, type ReportFlags } from '../output';
import { allPages, PAGE_INFO, type Page } from '../pages';
import { layOut } from '../restart/text';
import { readDayOrTime, showTime } from '../times';

export interface ListFlags extends ReportFlags {
  owner?: string;
  revoked?: boolean;
}

export interface RotateFlags extends RequestFlags {
  overlap?: string;
  expires?: string;
}

export interface SetFlags extends RequestFlags {
  owner?: string | false;
  expires?: string;
}

const KEY = `id roles ownStanding owner ownerName ownerStanding
  keyStatus keyIssuedAt keyExpiresAt keyExposedAt previousKeyWorksUntil`;
const LIST = `query ($after: String) { principals(first: 500, after: $after) {
  nodes { ${KEY} use { lastAt keyLastAt previousKeyLastAt knownSince } } ${PAGE_INFO}
} }`;
const ROTATE = `mutation ($principal: ID!, $overlapSeconds: Int, $keyExpiresAt: DateTime, $newKey: String) {
  rotateKey(principal: $principal, overlapSeconds: $overlapSeconds, keyExpiresAt: $keyExpiresAt, newKey: $newKey) {
    key principal { ${KEY} }
  }
}`;
const SET = `mutation ($principal: ID!, $owner: ID, $keyExpiresAt: DateTime, $reason: String!) {
  updatePrincipal(principal: $principal, owner: $owner, keyExpiresAt: $keyExpiresAt, reason: $reason) { ${KEY} }
}`;

const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400 };

export async function list(id: string | undefined, flags: ListFlags): Promise<void> {
  const client = connect();
  const all = await allPages(
    async (after) => (await client.request<{ principals: Page<Principal> }>(LIST, { after })).principals,
  );
  for (const named of [id, flags.owner])
    if (named !== undefined && !all.some((each) => each.id === named))
      throw new UsageError(`There is no principal ${JSON.stringify(named)}.`);
  const keys = all
    .filter((each) => each.keyStatus && (flags.owner ?? each.owner) === each.owner)
    .filter((each) => (id === undefined ? flags.revoked || each.ownStanding !== 'REVOKED' : each.id === id));
  const { clock } = await client.request<{ clock: { ledgerTime: string } }>('{ clock { ledgerTime } }');
  report(flags, { keys }, () => {
    if (keys.length === 0) return ['There are no such keys.'];
    const head = ['Principal', 'Owner', 'Age', 'Last used', 'Expires', 'Note'];
    const rows = keys.map((each) => [
      each.id,
      describeOwner(each),
      describeAge(Date.parse(clock.ledgerTime) - Date.parse(each.keyIssuedAt ?? '')),
      describeUse(each),
      each.keyExpiresAt ? showTime(each.keyExpiresAt) : 'never',
      notesOn(each).join(', '),
    ]);
    const overlaps = keys.flatMap(describeOverlap);
    return [...layOut({ title: '', head, rows }).slice(2), ...(overlaps.length > 0 ? ['', ...overlaps] : [])];
  });
}

export async function rotate(principal: string, flags: RotateFlags): Promise<void> {
  const args = {
    principal,
    overlapSeconds: readOverlap(flags.overlap),
    keyExpiresAt: readExpiry(flags.expires),
  };
  if (flags.request) return requestCommand('rotateKey', args, flags);
  const client = connect();
  const newKey = await drawIfOwn(client, principal);
  const { rotateKey } = await client
    .request<{ rotateKey: Registration }>(ROTATE, { ...args, newKey })
    .catch((error: unknown) => {
      // A retry after a lost answer is refused, since the old key has gone.
      const isInDoubt =
        !(error instanceof DocketError) || ['UNAVAILABLE', 'UNAUTHENTICATED'].includes(error.code);
      if (newKey !== undefined && isInDoubt)
        warn(`If your old key no longer works, this is the new one: ${newKey}`);
      throw error;
    });
  const { previousKeyWorksUntil: until } = rotateKey.principal;
  const why = args.overlapSeconds ? ' It got no overlap, since it was exposed, disabled or expired.' : '';
  report(flags, rotateKey, () => [
    `The new key of ${principal}, shown only this once:`,
    `  ${rotateKey.key}`,
    `It ${describeExpiry(rotateKey.principal)}.`,
    until ? `The old key works until ${showTime(until)}.` : `The old key no longer works.${why}`,
  ]);
}

export async function set(principal: string, flags: SetFlags): Promise<void> {
  if (flags.owner === undefined && flags.expires === undefined)
    throw new UsageError('Say what to change: --owner, --no-owner or --expires.');
  const args = {
    principal,
    owner: flags.owner === false ? null : flags.owner,
    keyExpiresAt: readExpiry(flags.expires),
  };
  if (flags.request) return requestCommand('updatePrincipal', args, flags);
  const { updatePrincipal: updated } = await connect().request<{ updatePrincipal: Principal }>(SET, {
    ...args,
    reason: flags.reason,
  });
  const key = updated.keyStatus ? `, and its key ${describeExpiry(updated)}` : '';
  report(flags, updated, () => [`${principal} is owned by ${describeOwner(updated) || 'nobody'}${key}.`]);
}

/** Made here, since nobody could ask for a lost answer again once the old key is gone. */
async function drawIfOwn(client: DocketClient, principal: string): Promise<string | undefined> {
  const { me, workspace } = await client.request<{ me: Principal; workspace: { name: string } }>(
    '{ me { id } workspace { name } }',
  );
  return me.id === principal ? `dk_${workspace.name}_${randomBytes(32).toString('base64url')}` : undefined;
}

function secondsIn(text: string): number | undefined {
  const [, amount, unit = ''] = /^(\d{1,6})([smhd])$/.exec(text) ?? [];
  return amount === undefined ? undefined : Number(amount) * (UNIT_SECONDS[unit] ?? 0);
}

function readOverlap(text = '0s'): number {
  const seconds = secondsIn(text);
  if (seconds === undefined || seconds > MAX_OVERLAP_SECONDS)
    throw new UsageError(
      '--overlap takes a length of time with its unit, such as 90s, 15m or 2h, and a day at most.',
    );
  return seconds;
}

function readExpiry(text: string | undefined): string | null | undefined {
  if (text === undefined) return undefined;
  if (text === 'never') return null;
  const seconds = secondsIn(text);
  if (seconds !== undefined) return new Date((Math.ceil(Date.now() / 1000) + seconds) * 1000).toISOString();
  try {
    return readDayOrTime('--expires', text, 'end');
  } catch {
    throw new UsageError(
      '--expires takes a length of time such as 90d, a day such as 2027-01-31, a time with its zone, or "never".',
    );
  }
}

function describeExpiry({ keyExpiresAt, keyStatus }: Principal): string {
  if (!keyExpiresAt) return 'never expires';
  return `${keyStatus === 'EXPIRED' ? 'expired' : 'expires'} on ${showTime(keyExpiresAt)}`;
}

function describeOwner({ owner, ownerName, ownerStanding }: Principal): string {
  return `${ownerName ?? owner ?? ''}${ownerStanding === 'REVOKED' ? ' (revoked)' : ''}`;
}

function describeAge(ms: number): string {
  const units = { day: 86_400_000, hour: 3_600_000 };
  const [unit, length] = Object.entries(units).find(([, each]) => ms >= each) ?? ['minute', 60_000];
  return count(Math.floor(ms / length), unit);
}

function describeUse({ use, keyIssuedAt }: Principal): string {
  if (!use) return '';
  if (use.keyLastAt) return showTime(use.keyLastAt);
  return use.knownSince <= (keyIssuedAt ?? '') ? 'never' : `not since ${showTime(use.knownSince)}`;
}

function notesOn({ keyStatus, keyExposedAt, ownStanding }: Principal): string[] {
  const status = { WORKING: '', EXPIRING: 'expires soon', EXPIRED: 'expired', DISABLED: 'disabled' };
  const notes = [
    status[keyStatus ?? 'WORKING'],
    keyExposedAt ? 'exposed' : '',
    ownStanding === 'REVOKED' ? 'revoked' : '',
  ];
  return notes.filter(Boolean);
}

function describeOverlap({ id, previousKeyWorksUntil: until, keyIssuedAt, use }: Principal): string[] {
  if (!until) return [];
  const last = use?.previousKeyLastAt;
  const used =
    last && last > (keyIssuedAt ?? '')
      ? `was last used on ${showTime(last)}`
      : 'has not been used since it was replaced';
  return [`The old key of ${id} works until ${showTime(until)}${use ? `, and ${used}` : ''}.`];
}
