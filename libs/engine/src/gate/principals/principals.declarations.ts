import type { At, Principal } from '@docket/contract';
import { badInputAt, id as validId, parseOrRefuse, Refusal, refusingAt, type Payload } from '@docket/events';
import { hashKey } from '@docket/kernel';
import { command, query } from '../../core/bus/declare';
import { looksDrawn } from '../../core/config/keys';
import { withoutNulls } from '../../core/reading/inputs';
import { pageSize, toPage, type Page } from '../../core/reading/paging';
import { readState } from '../../core/reading/read-state';
import { KeyUses } from '../../core/sign-in/key-uses';
import { readsAll } from '../../core/visibility/readers';
import type { Caller } from '../../core/workspaces/caller';
import { recordAndRead, type ExpectedVersion } from '../../core/writing/record-input';
import { issueKey } from '../../core/writing/retries';
import { principalsWithUse, type PrincipalWithUse } from './principal-use';
import { principalView } from './principal-view';

export interface Registration {
  principal: Principal | null;
  key: string;
}

type PrincipalChange = Payload<
  'PrincipalRegistered' | 'PrincipalUpdated' | 'KeyRotated' | 'KeyDisabled' | 'ModeSet' | 'RuntimeSet'
>;

export const MeQuery = query('me', {
  roles: ['OPERATOR', 'AUDITOR', 'REVIEWER', 'AGENT', 'MONITOR', 'OBSERVER'],
  reads: 'no content',
  inject: [KeyUses],
  run(caller, _, uses): Promise<PrincipalWithUse | null> {
    return view(caller, uses, caller.principal.id);
  },
});

export const PrincipalQuery = query('principal', {
  roles: ['OPERATOR', 'AUDITOR', 'REVIEWER', 'AGENT', 'MONITOR', 'OBSERVER'],
  inject: [KeyUses],
  run(caller, { id, at }, uses): Promise<PrincipalWithUse | null> {
    if (id !== caller.principal.id && !readsAll(caller.principal, 'principals')) {
      throw new Refusal('FORBIDDEN', 'An agent or a monitor may ask only for itself.');
    }
    return view(caller, uses, id, at);
  },
});

export const PrincipalsQuery = query('principals', {
  roles: ['OPERATOR', 'AUDITOR', 'REVIEWER', 'OBSERVER'],
  inject: [KeyUses],
  run(caller, args, uses): Promise<Page<PrincipalWithUse>> {
    const size = pageSize(args, caller.workspace.limits);
    return readState(caller, args.at, (then) => {
      const ids = [...then.state.principals.keys()].filter((id) => id > (args.after ?? '')).sort();
      const views = principalsWithUse(
        caller.workspace,
        then,
        ids.slice(0, size + 1),
        args.at ? undefined : uses,
      );
      return toPage(views, size, ({ id }) => id);
    });
  },
});

export const RegisterCommand = command('register', {
  records: 'PrincipalRegistered',
  async run(caller, { input }): Promise<Registration> {
    const { key, keyHash } = newKey(caller, input.id);
    const { id, groups = [], ...profile } = withoutNulls(input);
    // Checked here, so that a refusal names the field as the caller wrote it.
    const principal = refusingAt('id', () => parseOrRefuse(validId, id));
    const data = { principal, ...profile, groups, keyHash };
    return { principal: await change(caller, { type: 'PrincipalRegistered', data }), key };
  },
});

export const UpdatePrincipalCommand = command('updatePrincipal', {
  records: 'PrincipalUpdated',
  // It may take a role or a group away, or bring a group's DENY.
  isUrgent: true,
  run(caller, args): Promise<Principal | null> {
    const { reason, expectedVersion, ...given } = withoutNulls(args);
    // For these, null is not the same as absent.
    const data = { ...given, owner: args.owner, keyExpiresAt: args.keyExpiresAt };
    return change(caller, { type: 'PrincipalUpdated', data, content: { reason } }, expectedVersion);
  },
});

export const RotateKeyCommand = command('rotateKey', {
  records: 'KeyRotated',
  isUrgent: true,
  async run(caller, args): Promise<Registration> {
    const { principal, keyExpiresAt, overlapSeconds, expectedVersion } = args;
    const { key, keyHash } = newKey(caller, principal, args.newKey ?? undefined);
    const data = { principal, keyHash, keyExpiresAt, overlapSeconds: overlapSeconds || undefined };
    return { principal: await change(caller, { type: 'KeyRotated', data }, expectedVersion), key };
  },
});

export const DisableKeyCommand = command('disableKey', {
  records: 'KeyDisabled',
  isUrgent: true,
  run(caller, { principal, reason }): Promise<Principal | null> {
    return change(caller, { type: 'KeyDisabled', data: { principal }, content: { reason } });
  },
});

export const SetModeCommand = command('setMode', {
  records: 'ModeSet',
  isUrgent: (_, { mode }) => mode === 'ENFORCE',
  run(caller, args): Promise<Principal | null> {
    const { reason, expectedVersion, ...data } = withoutNulls(args);
    return change(caller, { type: 'ModeSet', data, content: { reason } }, expectedVersion);
  },
});

export const SetRuntimeCommand = command('setRuntime', {
  records: 'RuntimeSet',
  run(caller, { principal, runtime }): Promise<Principal | null> {
    return change(caller, { type: 'RuntimeSet', data: { principal, runtime } });
  },
});

function change(
  caller: Caller,
  payload: PrincipalChange,
  expected?: ExpectedVersion,
): Promise<Principal | null> {
  return recordAndRead(caller, payload, (state) => principalView(state, payload.data.principal), expected);
}

function view(caller: Caller, uses: KeyUses, id: string, at?: At | null): Promise<PrincipalWithUse | null> {
  return readState(
    caller,
    at,
    (then) => principalsWithUse(caller.workspace, then, [id], at ? undefined : uses)[0] ?? null,
  );
}

function newKey(caller: Caller, principal: string, brought?: string): { key: string; keyHash: string } {
  const { name } = caller.workspace;
  if (brought !== undefined && principal !== caller.principal.id)
    throw badInputAt(['newKey'], 'is only for replacing your own key');
  if (brought !== undefined && !looksDrawn(brought, name))
    throw badInputAt(['newKey'], `must be dk_${name}_ and then 32 random bytes in base64url`);
  const key = brought ?? issueKey(caller, name, principal);
  return { key, keyHash: hashKey(caller.workspace.ledger.unsettledState.keySalt, key) };
}
