// What every run starts from.
import { ADOPTION } from '@docket/kernel';
import type { Batch } from '../../libs/ledger/src';
import { WORKSPACE } from './database';
import { AGENTS, EMBARGO_ENDS_MS, JUDGING_MS, LEASE_MS, MONITORS, REVIEW_MS } from './model';
import { signer } from './server';

const ROLES = { AGENT: AGENTS, MONITOR: MONITORS, REVIEWER: ['reviewer'], OBSERVER: ['watchdog'] };
const GRANTS = {
  'tree:t': ['READ', 'ADD', 'REPLACE'],
  'tool:look': ['CALL'],
  'tool:pay': ['CALL'],
  'tool:trade': ['CALL'],
  'tool:wire': ['CALL'],
};
const TIERS = [
  {
    name: 'judged',
    match: ['tool:pay', 'tree:t/iban'],
    monitors: MONITORS,
    rule: { atLeast: 2 },
    deadlineSeconds: JUDGING_MS / 1000,
  },
  { name: 'reviewed', match: ['tool:wire'], review: 'always', reviewDeadlineSeconds: REVIEW_MS / 1000 },
];

export function createWorkspace(batch: Batch, hasLease: boolean) {
  const record = (actor: string, type: string, data: object, content?: object) =>
    batch.record(actor, { type, data, content } as any);
  const register = (actor: string, id: string, role: string) =>
    record(actor, 'PrincipalRegistered', {
      principal: id,
      roles: [role],
      groups: [role.toLowerCase()],
      keyHash: String(batch.state.size).padStart(64, '0'),
    });
  const origin = `docket/${WORKSPACE}/0`;
  const limits = { treeBytes: 100_000, jsonDepth: 16, expressionSteps: 1000 };
  const reason = { reason: 'simulation' };

  record('$server', 'WorkspaceCreated', {
    origin,
    verifierKey: signer.verifierKeyFor(origin),
    keySalt: 's',
    limits,
  });
  register('$server', 'admin', 'ADMIN');
  record('$server', ADOPTION.type, ADOPTION.data);
  for (const [role, ids] of Object.entries(ROLES)) for (const id of ids) register('admin', id, role);
  record('admin', 'TreeCreated', { name: 't' }, { value: { log: [], count: 0, iban: '' } });
  for (const [resource, access] of Object.entries(GRANTS))
    record('admin', 'GrantIssued', { to: 'group:agent', effect: 'ALLOW', access, resource }, reason);
  const embargo = { resource: 'tool:trade', expiresAt: new Date(EMBARGO_ENDS_MS).toISOString() };
  record('admin', 'GrantIssued', { to: 'group:agent', effect: 'DENY', access: ['CALL'], ...embargo }, reason);
  const observer = hasLease ? { lease: { observer: 'watchdog', seconds: LEASE_MS / 1000 } } : undefined;
  record('admin', 'PolicySet', { document: { tiers: TIERS, ...(observer && { observer }) } }, reason);
}
