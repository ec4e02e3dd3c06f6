import { randomUUID } from 'node:crypto';
import type { IssuedKey } from '@docket/contract';
import { Refusal, requireEvent, type InputType, type LedgerEvent, type Payload } from '@docket/events';
import { canonicalJson, type Json } from '@docket/json';
import {
  asApproved,
  digestOfSteps,
  hashKey,
  refuseTooFewPeople,
  termsOfChange,
  type WorkspaceState,
} from '@docket/kernel';
import type { Batch, Steps } from '@docket/ledger';
import { writtenBytes } from '../../core/admission/written-bytes';
import type { CommandTable } from '../../core/bus/command-table';
import { explainRefusal } from '../../core/sentences/conflicts';
import type { Caller } from '../../core/workspaces/caller';
import { headerKey, issueKey, reusedKey, submitAs } from '../../core/writing/retries';
import { show } from './basis';
import { draftChange, type ChangeArgs, type Draft } from './draft';
import { loadRequest, type RequestView } from './request-view';

type Request = LedgerEvent<'ChangeRequested'>;

/** Of all the requests that wait, which the state holds whole. */
const MAX_PENDING_BYTES = 32 * 1024 * 1024;
const sizes = new WeakMap<object, number>();

export async function requestChange(
  caller: Caller,
  args: ChangeArgs,
  commands: CommandTable,
): Promise<RequestView> {
  // Bound to the arguments, as for `apply`.
  const retryId = caller.retryId && caller.retryId + canonicalJson(args);
  const requestKey = headerKey({ ...caller, retryId });
  // New keys follow from this id, so that they can be given again on a retry.
  const author = { ...caller, retryId: retryId ?? randomUUID() };
  const first = await submitAs(caller, { requestKey, run: (_, earlier) => earlier?.[0] });
  const input =
    first ??
    (await draftChange(author, args, commands)
      .then((draft) =>
        submitAs(caller, {
          requestKey,
          isLong: true,
          *run(batch, earlier) {
            return earlier?.[0] ?? (yield* file(batch, caller, draft, args.reason, requestKey));
          },
        }),
      )
      .catch((error: unknown) => explainRefusal(caller, error)));
  const view = (await loadRequest(caller, requestIdIn(input), commands, input)) as RequestView;
  return { ...view, keys: input.type === 'ChangeRequested' ? keysOf(author, input) : [] };
}

function requestIdIn({ type, position, data }: LedgerEvent): number {
  if (type === 'ChangeRequested') return position;
  if (type === 'RequestAnswered' && data.request !== undefined) return data.request;
  throw reusedKey();
}

function* file(
  batch: Batch,
  { workspace, principal }: Caller,
  draft: Draft,
  reason: string,
  requestKey: string | undefined,
): Steps<LedgerEvent> {
  const { state, time } = batch;
  const { command, permits } = draft;
  const terms = termsOfChange(state);
  refuseTooFewPeople(state, terms);
  const plan = yield* draft.planner(asApproved(state), time);
  const { steps, changes, basis } = yield* show(workspace, plan, draft.arguments, state, time);
  if (steps.length === 0 && !draft.changes)
    throw new Refusal(
      'CONFLICT',
      ['There is nothing to change.', ...(plan.notes ?? []).slice(0, 3)].join(' '),
    );
  const tryStep = workspace.ledger.rehearse(asApproved(state), principal.id, time);
  let stepsDigest = digestOfSteps([]);
  for (const step of steps) {
    tryStep(step);
    stepsDigest = digestOfSteps([step], stepsDigest);
    yield;
  }
  const same = [...state.changes.values()].find(
    ({ request }) =>
      request.actor === principal.id &&
      request.data.basis === basis &&
      request.data.command === command &&
      !request.erased,
  );
  if (same) {
    // Or else a retry would file it anew, once that one is decided.
    const data = { mutation: 'requestChange', request: same.request.position, requestKey };
    return batch.record(principal.id, { type: 'RequestAnswered', data })[0] as LedgerEvent;
  }

  const content = {
    reason,
    steps: steps as Request['content']['steps'],
    arguments: draft.arguments,
    changes: draft.changes ?? changes,
    notes: draft.notes ?? plan.notes ?? [],
    difference: plan.difference as Json | undefined,
  };
  refuseIfTooLarge(state, content);
  const newKeys = draft.newKeys ?? steps.flatMap((step) => keyIn(step)?.principal ?? []);
  const data = {
    command,
    stepCount: steps.length,
    stepsDigest,
    permits,
    basis,
    newKeys,
    people: terms.people,
  };
  const events = batch.record(principal.id, {
    type: 'ChangeRequested',
    data: { ...data, requestKey },
    content,
  });
  return requireEvent(events, 'ChangeRequested');
}

function refuseIfTooLarge({ changes }: WorkspaceState, content: object): void {
  const sizeOf = (each: object): number => {
    const bytes = sizes.get(each) ?? writtenBytes(each, MAX_PENDING_BYTES);
    sizes.set(each, bytes);
    return bytes;
  };
  const bytes = [...changes.values()].reduce(
    (sum, { request }) => sum + sizeOf(request.content),
    sizeOf(content),
  );
  if (bytes <= MAX_PENDING_BYTES) return;
  throw new Refusal(
    'TOO_LARGE',
    `With this one, the changes that wait would be over their limit of ${MAX_PENDING_BYTES} bytes. Decide some first, or ask for less at once.`,
  );
}

function keyIn({ type, data }: Payload<InputType>): { principal: string; keyHash: string } | undefined {
  return type === 'PrincipalRegistered' || type === 'KeyRotated' ? data : undefined;
}

/** Only those that this very request drew: not one that its author brought. */
function keysOf(author: Caller, { data, content }: Request): IssuedKey[] {
  const { name, ledger } = author.workspace;
  const elsewhere = content.arguments as { name?: string; keySalt?: string; keyHash?: string } | undefined;
  const {
    name: workspace = name,
    keySalt = ledger.unsettledState.keySalt,
    keyHash,
  } = data.command === 'createWorkspace' ? { ...elsewhere } : {};
  const hashes = new Set([
    keyHash,
    ...(content.steps as Payload<InputType>[]).map((step) => keyIn(step)?.keyHash),
  ]);
  return data.newKeys
    .map((principal) => ({ principal, key: issueKey(author, workspace, principal) }))
    .filter(({ key }) => hashes.has(hashKey(keySalt, key)));
}
