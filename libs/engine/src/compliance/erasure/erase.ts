import type { Erasure } from '@docket/contract';
import { parseOrRefuse, reason as reasonSchema, Refusal, refusingAt, type ErasedEntry } from '@docket/events';
import { Calendar, readPerson, refuseUnderWorkspaceHold, type PersonInput } from '@docket/kernel';
import type { JsonObject } from '@docket/json';
import type { Batch, Rewrite } from '@docket/ledger';
import { withTightHeap } from '../../core/admission/heap';
import type { JobView } from '../../core/jobs/job-view';
import type { Jobs } from '../../core/jobs/jobs';
import type { RunningJob } from '../../core/jobs/running-job';
import { currentPrincipal, type Caller } from '../../core/workspaces/caller';
import type { Workspaces } from '../../core/workspaces/workspaces';
import { headerKey, requestKeyFor, reusedKey, submitAs } from '../../core/writing/retries';
import { ErasurePace } from './erasure-pace';
import { Findings } from './findings';
import { Holds } from './holds';
import { withoutTexts } from './requested-texts';
import { statementOf, type Occasion } from './statement';
import { personTarget, secretsTarget, type Target } from './targets';

export interface EraseArgs extends PersonInput {
  secrets?: boolean | null;
  reason: string;
  dryRun?: boolean | null;
  expectedFingerprint?: string | null;
}

/** Of a job's progress, the share that goes to finding what is the person's. */
const SURVEY_SHARE = 0.25;

export async function erase(
  caller: Caller,
  args: EraseArgs,
  workspaces: Workspaces,
  job?: RunningJob,
): Promise<Erasure> {
  await checkArguments(caller, args);
  const erasure = await withTightHeap(() => new ErasureRun(caller, args, workspaces, job).run());
  if (job && !args.dryRun)
    job.lasting = { result: withoutContent(erasure), erasure: caller.workspace.ledger.lastErasure };
  return erasure;
}

/** What names the person is kept in this server's memory alone. */
export async function startErasure(
  caller: Caller,
  args: EraseArgs,
  workspaces: Workspaces,
  jobs: Jobs,
): Promise<JobView> {
  const request = { kind: 'ERASURE', asked: args } as const;
  // Before the check, since the trees may have changed.
  const earlier = await jobs.startedEarlier(caller, request);
  if (earlier) return earlier;
  await checkArguments(caller, args);
  return jobs.start(caller, {
    ...request,
    size: caller.size,
    // The token was good when the job was asked for, and the work may outlast it.
    run: (job) => erase({ ...caller, hasExpired: undefined }, args, workspaces, job),
  });
}

/** What may still be told of an erasure after a later one. */
export function withoutContent(erasure: Erasure): Erasure {
  return { ...erasure, places: [], kept: [], related: [], warnings: [] };
}

async function checkArguments({ workspace }: Caller, args: EraseArgs): Promise<void> {
  refusingAt('reason', () => parseOrRefuse(reasonSchema, args.reason));
  if (!args.secrets) return void (await workspace.ledger.read((state) => readPerson(args, state)));
  if (args.texts?.length || args.onBehalfOf?.length || args.records?.length)
    throw new Refusal('BAD_INPUT', 'Erase either texts or secrets, one after the other.');
}

class ErasureRun {
  private readonly isDryRun: boolean;
  private readonly pacing: ErasurePace;
  /** These are known once no other erasure can come first. */
  private target!: Target;
  private holds!: Holds;
  private findings!: Findings;
  private surveyed = 0;
  private occasion: Occasion | undefined;

  constructor(
    private readonly caller: Caller,
    private readonly args: EraseArgs,
    private readonly workspaces: Workspaces,
    private readonly job?: RunningJob,
  ) {
    this.isDryRun = args.dryRun === true;
    this.pacing = new ErasurePace(caller.workspace, job);
  }

  async run(): Promise<Erasure> {
    const { caller, prepare, pace, rewrite } = this;
    const { ledger } = caller.workspace;
    const requestKey = this.isDryRun ? undefined : headerKey(caller);
    const erasedEarlier = await check(caller, requestKey);
    if (this.isDryRun) {
      const events = await ledger.eraser.rehearse(rewrite, { prepare, pace });
      return { ...(await this.result(events, {})), fingerprint: this.fingerprint() };
    }
    const events = await ledger.eraser.erase({
      prepare,
      pace,
      rewrite,
      record: (batch, parts) => this.record(batch, parts, requestKey),
    });
    if (erasedEarlier + events === 0) await ledger.eraser.purgeCopies();
    const date = await ledger.read((state, now) => Calendar.of(state).dateOf(now));
    return this.result(erasedEarlier + events, this.occasion ?? { date });
  }

  private readonly prepare = async (): Promise<void> => {
    const { args, isDryRun } = this;
    const { workspace } = this.caller;
    const pace = (): Promise<void> => this.pacing.at(this.surveyed);
    this.holds = await Holds.survey(workspace.ledger, pace);
    this.target = args.secrets
      ? secretsTarget(workspace, isDryRun, this.workspaces)
      : await personTarget(workspace, args, isDryRun, {
          pace,
          progress: (done, total) => void (this.surveyed = (SURVEY_SHARE * done) / total),
        });
    this.findings = new Findings(
      this.target,
      this.holds,
      args.texts?.length ?? 0,
      isDryRun,
      this.caller.change,
    );
  };

  private readonly pace = (done: number, mayRest: boolean): Promise<void> =>
    this.pacing.at(this.surveyed + ((1 - this.surveyed) * done) / this.caller.workspace.ledger.size, mayRest);

  private readonly rewrite: Rewrite = (event, ...rest) => {
    const content = this.findings.rewrite(event, ...rest);
    const { change } = this.caller;
    const withCleanReason = (): JsonObject => {
      const rewritten = (content ?? event.content) as JsonObject & { reason: string };
      return { ...rewritten, reason: this.cleanReason(rewritten.reason) };
    };
    if (event.position === change) return withoutTexts(withCleanReason());
    if (event.type !== 'ChangeApproved' || event.data.request !== change) return content;
    const isErasable = event.erased !== 'dropped' && this.holds.incidentOf(event.position) === undefined;
    return isErasable && content !== null ? withCleanReason() : content;
  };

  private readonly cleanReason = (text: string): string => {
    const { rewriter } = this.target;
    return rewriter.cleanReason?.(text) ?? rewriter.clean(text);
  };

  private record(batch: Batch, parts: ErasedEntry[][], requestKey: string | undefined): void {
    const { caller, args, target, findings } = this;
    const { id } = currentPrincipal(batch.state, caller);
    this.holds.check(batch.state, { erased: parts.flat(), change: caller.change });
    if (typeof args.expectedFingerprint === 'string' && args.expectedFingerprint !== this.fingerprint()) {
      throw new Refusal(
        'CONFLICT',
        `Nothing was erased: it would no longer erase just what the dry run showed. The places now number ${findings.found.placeCount}. ${caller.accept ? 'The change is stale, and must be requested again' : 'Do the dry run again, and read it'}.`,
      );
    }
    target.beforeCommit(batch, findings.erasedState);
    // The state is about to be loaded again, and memory should not hold a third one.
    findings.erasedState = undefined;
    this.job?.commit();
    caller.accept?.(batch, this.cleanReason);
    this.occasion = { date: Calendar.of(batch.state).dateOf(batch.time), position: batch.state.size };
    const statement = caller.accept && this.statement(parts.flat().length, this.occasion);
    for (const [index, erased] of parts.entries())
      batch.record(id, {
        type: 'ContentErased',
        data: { erased, requestKey, change: caller.change },
        content: { reason: this.cleanReason(args.reason), statement: index === 0 ? statement : undefined },
      });
  }

  /** Keyed, so that it tells nothing of the person. */
  private fingerprint(): string {
    const { texts, onBehalfOf, records } = this.args;
    const others =
      onBehalfOf?.length || records?.length ? [JSON.stringify([onBehalfOf ?? [], records ?? []])] : [];
    return requestKeyFor(
      this.caller.workspace,
      'erasure',
      this.findings.digest(),
      ...(texts ?? []),
      ...others,
    );
  }

  private statement(events: number, occasion: Occasion): string | undefined {
    if (this.args.secrets) return undefined;
    const { found, heldPlaces } = this.findings;
    const keptCount = found.keptCount - heldPlaces;
    return statementOf(
      { events, ...found, keptCount, ...this.target.summary, held: this.holds.content },
      occasion,
    );
  }

  private async result(events: number, occasion: Occasion): Promise<Erasure> {
    const { target, findings } = this;
    const warnings = await target.finish(findings.erasedState);
    return {
      events,
      ...findings.found,
      ...target.summary,
      held: this.holds.content,
      warnings,
      statement: this.statement(events, occasion),
    };
  }
}

/**
 * Refuses before the long work, and gives how many events an earlier try erased. A retry gets this far
 * only if that try left no receipt, and then searches again.
 */
function check(caller: Caller, requestKey: string | undefined): Promise<number> {
  return submitAs(caller, {
    requestKey,
    run({ state }, earlier = []) {
      refuseUnderWorkspaceHold(state);
      const erasures = earlier.filter((event) => event.type === 'ContentErased');
      if (earlier.length > 0 && erasures.length === 0) throw reusedKey();
      return erasures.reduce((sum, { data }) => sum + data.erased.length, 0);
    },
  });
}
