import { randomBytes } from 'node:crypto';
import type { Erasure } from '@docket/contract';
import { parseOrRefuse, reason as reasonSchema, Refusal, refusingAt } from '@docket/events';
import {
  ErasedShares,
  ownerOfKey,
  refuseLoosening,
  refuseUnderLegalHold,
  rulesAffected,
  SecretRewriter,
  Spellings,
  TextRewriter,
  type Rewriter,
} from '@docket/kernel';
import type { Json } from '@docket/json';
import type { Batch, Rewrite } from '@docket/ledger';
import { currentPrincipal, type Caller } from '../../core/workspaces/caller';
import { Workspaces } from '../../core/workspaces/workspaces';
import { headerKey, requestKeyFor, reusedKey, submitAs } from '../../core/writing/retries';
import { Findings } from './findings';
import { withoutTexts } from './requested-texts';

export interface EraseArgs {
  texts?: string[] | null;
  secrets?: boolean | null;
  reason: string;
  dryRun?: boolean | null;
  expectedFingerprint?: string | null;
}

interface Order {
  caller: Caller;
  args: EraseArgs;
}

export function erase(caller: Caller, args: EraseArgs, workspaces: Workspaces): Promise<Erasure> {
  const order = { caller, args };
  const { texts, secrets, reason } = order.args;
  refusingAt('reason', () => parseOrRefuse(reasonSchema, reason));
  if (!secrets) return eraseTexts(order, texts ?? []);
  if (texts?.length) throw new Refusal('BAD_INPUT', 'Erase either texts or secrets, one after the other.');
  return eraseSecrets(workspaces, order);
}

async function eraseTexts(order: Order, texts: string[]): Promise<Erasure> {
  const spellings = new Spellings(texts, randomBytes);
  const { warnings, shares } = await order.caller.workspace.ledger.read((state) => {
    refuseUnderLegalHold(state);
    const rules = rulesAffected(spellings, state);
    if (!order.args.dryRun) refuseLoosening(rules, state);
    const remedy = state.halted ? ' Mend it before you lift the halt.' : ' So this erasure needs a halt.';
    return {
      warnings: rules.map(({ problem, loosens }) => (loosens ? problem + remedy : problem)),
      shares: new ErasedShares(state),
    };
  });
  // The rules and the trees may have changed while the ledger was searched.
  const beforeCommit = ({ state }: Batch): void => refuseLoosening(rulesAffected(spellings, state), state);
  return { ...(await run(order, new TextRewriter(spellings, shares), beforeCommit)), warnings };
}

/** It leaves trees and patches as they are, and so loosens no rule. */
async function eraseSecrets(workspaces: Workspaces, order: Order): Promise<Erasure> {
  const { ledger } = order.caller.workspace;
  const rewriter = new SecretRewriter(ledger.redactor());
  const erasure = await run(order, rewriter, (batch) => batch.noteSecrets(rewriter.secrets));
  // Also those that stay in a tree, and those of other workspaces.
  if (!order.args.dryRun) await workspaces.flagKeys(rewriter.secrets);
  const owners = await ledger.read(
    (state) => new Set(rewriter.secrets.flatMap((each) => ownerOfKey(state, each)?.id ?? [])),
  );
  return {
    ...erasure,
    warnings: [...owners].map((id) => `The key of ${id} was stored in the ledger, and must be replaced.`),
  };
}

async function run(
  { caller, args: { texts, reason, dryRun, expectedFingerprint } }: Order,
  rewriter: Rewriter,
  beforeCommit: (batch: Batch) => void,
): Promise<Omit<Erasure, 'warnings'>> {
  const { eraser } = caller.workspace.ledger;
  const requestKey = dryRun ? undefined : headerKey(caller);
  const erasedEarlier = await check(caller, requestKey);
  const findings = new Findings(rewriter, texts?.length ?? 0, dryRun === true);
  const { found } = findings;
  const rewrite: Rewrite = (event, ...rest) => {
    const content = findings.rewrite(event, ...rest);
    return event.position === caller.change ? withoutTexts(content ?? (event.content as Json)) : content;
  };
  // Keyed, so that it tells nothing of the texts.
  const fingerprint = (): string =>
    requestKeyFor(caller.workspace, 'erasure', findings.digest(), ...(texts ?? []));
  if (dryRun) return { events: await eraser.rehearse(rewrite), ...found, fingerprint: fingerprint() };
  const events = await eraser.erase({
    rewrite,
    record(batch, parts) {
      const { id } = currentPrincipal(batch.state, caller);
      if (typeof expectedFingerprint === 'string' && expectedFingerprint !== fingerprint()) {
        throw new Refusal(
          'CONFLICT',
          `Nothing was erased: it would no longer erase just what the dry run showed. The places now number ${found.placeCount}. ${caller.accept ? 'The change is stale, and must be requested again' : 'Do the dry run again, and read it'}.`,
        );
      }
      beforeCommit(batch);
      caller.accept?.(batch, (text) => rewriter.clean(text));
      const content = { reason: rewriter.clean(reason) };
      for (const erased of parts)
        batch.record(id, {
          type: 'ContentErased',
          data: { erased, requestKey, change: caller.change },
          content,
        });
    },
  });
  if (erasedEarlier + events === 0) await eraser.purgeCopies();
  return { events: erasedEarlier + events, ...found };
}

/**
 * Refuses before the long work, and gives how many events an earlier try erased. A retry gets this far
 * only if that try left no receipt, and then searches again.
 */
function check(caller: Caller, requestKey: string | undefined): Promise<number> {
  return submitAs(caller, {
    requestKey,
    run({ state }, earlier = []) {
      refuseUnderLegalHold(state);
      const erasures = earlier.filter((event) => event.type === 'ContentErased');
      if (earlier.length > 0 && erasures.length === 0) throw reusedKey();
      return erasures.reduce((sum, { data }) => sum + data.erased.length, 0);
    },
  });
}
