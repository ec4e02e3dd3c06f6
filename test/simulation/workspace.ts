// What every run starts from.
import { ADOPTION } from '@docket/kernel';
import type { Batch } from '../../libs/ledger/src';
import { WORKSPACE } from './database';
import { BAD, FIRST_BOARD } from './model/board';
import { OPERATORS, OWNERS } from './model/change-control';
import { AGENTS, EMBARGO_ENDS_MS, LEADS, MONITORS, REVIEW_MS, SHADOW_AGENT } from './model/model';
import { signer } from './server';

const ROLES = {
  AGENT: [...AGENTS, SHADOW_AGENT],
  MONITOR: MONITORS,
  REVIEWER: ['reviewer', ...LEADS],
  OBSERVER: ['watchdog'],
};
const DENIED_WHEN = {
  post: 'session.has("warned")',
  mail: '!session.has("known", args.name)',
  phone: '!session.userSaid(args.name)',
  cancel: '!session.has("orders", args.order) || session.get("orders", args.order).status != "open"',
  account: 'user != "u1"',
};

export function createWorkspace(batch: Batch, policy: object, tools: string[], board?: { people?: number }) {
  const record = (actor: string, type: string, data: object, content?: object) =>
    batch.record(actor, { type, data, content } as any);
  const register = (actor: string, id: string, role: string) =>
    record(actor, 'PrincipalRegistered', {
      principal: id,
      roles: [role],
      groups: [LEADS.includes(id) ? 'leads' : role.toLowerCase()],
      owner: OWNERS[id],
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
  const grant = (effect: string, resource: string, rest: object = {}) =>
    record(
      'admin',
      'GrantIssued',
      { to: 'group:agent', effect, access: ['CALL'], resource, ...rest },
      reason,
    );
  record('admin', 'PolicySet', { document: policy }, reason);
  grant('ALLOW', 'tree:t', { access: ['READ', 'ADD', 'REPLACE'] });
  grant('ALLOW', 'tool:*');
  grant('DENY', 'tool:steal');
  grant('DENY', 'tool:trade', { expiresAt: new Date(EMBARGO_ENDS_MS).toISOString() });
  for (const [tool, when] of Object.entries(DENIED_WHEN))
    if (tools.includes(tool)) grant('DENY', `tool:${tool}`, { when });
  record('admin', 'ModeSet', { principal: SHADOW_AGENT, mode: 'SHADOW' }, reason);
  record('admin', 'RetentionSet', { days: 1 }, reason);
  if (!board) return;

  for (const id of OPERATORS.slice(1)) register('admin', id, 'OPERATOR');
  record('admin', 'TreeCreated', { name: 'board' }, { value: FIRST_BOARD });
  grant('ALLOW', 'tree:board', { access: ['READ'] });
  for (const name of Object.keys(FIRST_BOARD)) grant('ALLOW', `tree:board/${name}`, { access: ['REPLACE'] });
  grant('DENY', 'tree:board/south/x', { access: ['REPLACE'], to: 'bob' });
  // Nothing is there, and it keeps any node from being moved there.
  grant('DENY', 'tree:board/west/y', { access: ['REPLACE'], to: 'cy' });
  record('admin', 'PolicySet', { document: withBoard(policy, board.people) }, reason);
}

function withBoard({ tiers, ...rest }: any, people: number | undefined) {
  const review = { review: 'always', reviewDeadlineSeconds: REVIEW_MS / 1000 };
  return {
    ...rest,
    tiers: [...tiers, { name: 'board', match: ['tree:board/south/y'], ...review }],
    trees: {
      board: { invariants: [{ name: 'sound', at: '/north/x', expr: `!after.startsWith("${BAD}")` }] },
    },
    ...(people && { changeControl: { people } }),
  };
}
