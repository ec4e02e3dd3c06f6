// What a requested change shows and rests on. While that stays the same, applying it does what its approvers read.
import { createHash } from 'node:crypto';
import type { ManifestChange } from '@docket/contract';
import { GROUP_PREFIX, type InputType, type Payload } from '@docket/events';
import { canonicalJson, type Json } from '@docket/json';
import { redactInput, type WorkspaceState } from '@docket/kernel';
import type { Steps } from '@docket/ledger';
import type { Workspace } from '../../core/workspaces/workspaces';
import type { Plan } from '../../core/writing/plan';
import { requestKeyFor } from '../../core/writing/retries';
import { changesBehind } from '../../core/writing/versions';
import { describeChange } from '../manifest/changes';

type Step = Payload<InputType>;

export interface Shown {
  /** As they will be stored. */
  steps: Step[];
  changes: Omit<ManifestChange, 'position'>[];
  /** Keyed, since it covers content. */
  basis: string;
}

/** `kept` is what the request keeps of its command's arguments. */
export function* show(
  workspace: Workspace,
  { steps: planned, difference, digest: restsOn }: Plan,
  kept: Json | undefined,
  state: WorkspaceState,
  time: string,
): Steps<Shown> {
  const redactor = workspace.ledger.redactor(state);
  const access = new Access(state, time);
  const isPruning = (kept as { prune?: boolean } | undefined)?.prune === true;
  const digest = createHash('sha256').update(
    canonicalJson([
      // A restore may have brought back a request that was rejected.
      state.origin,
      kept,
      difference,
      restsOn,
      isPruning && [state.grants.inForce(time).map(({ id }) => id), state.policy?.version],
      planned.length === 0 && state.retention,
    ] as Json),
  );
  const [steps, changes]: [Shown['steps'], Shown['changes']] = [[], []];
  for (const each of planned) {
    const step = redactInput(state, each, redactor);
    const change = describeChange(step, state, Infinity);
    steps.push(step);
    changes.push(change);
    // The same change, asked for again, has new keys and may have another reason.
    const said = [step.type, { ...step.data, keyHash: undefined }, { ...step.content, reason: undefined }];
    digest.update(canonicalJson([said, changesBehind(state, step), access.behind(step)] as Json));
    yield;
  }
  return { steps, changes, basis: requestKeyFor(workspace, 'change', digest.digest('hex')) };
}

/** A grant reaches further once its group has grown, and a membership once its group's grants have changed. */
class Access {
  private readonly byHolder = new Map<string, string>();

  constructor(
    private readonly state: WorkspaceState,
    private readonly time: string,
  ) {}

  behind({ type, data }: Step): string[] {
    if (type === 'GrantIssued' && data.effect === 'ALLOW') return [this.membersOf(data.to)];
    if (type !== 'PrincipalRegistered' && type !== 'PrincipalUpdated') return [];
    const [before, after] = [this.state.principals.get(data.principal)?.groups ?? [], data.groups];
    return [
      ...(after ?? [])
        .filter((group) => !before.includes(group))
        .map((group) => this.grantsOf(group, 'ALLOW')),
      ...before
        .filter((group) => after && !after.includes(group))
        .map((group) => this.grantsOf(group, 'DENY')),
    ];
  }

  private membersOf(to: string): string {
    if (!to.startsWith(GROUP_PREFIX)) return '';
    return this.once(`members ${to}`, () =>
      [...this.state.principals.values()]
        .filter(({ groups }) => groups.includes(to.slice(GROUP_PREFIX.length)))
        .map(({ id }) => id),
    );
  }

  private grantsOf(group: string, effect: string): string {
    return this.once(`${effect} ${group}`, () =>
      [...this.state.grants.heldBy([GROUP_PREFIX + group], this.time)]
        .filter((grant) => grant.effect === effect)
        .map(({ id }) => id),
    );
  }

  private once(key: string, list: () => (string | number)[]): string {
    const digest = this.byHolder.get(key) ?? createHash('sha256').update(list().join()).digest('hex');
    this.byHolder.set(key, digest);
    return digest;
  }
}
