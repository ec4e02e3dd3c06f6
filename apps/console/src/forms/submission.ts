// What one opening of a dialog sends, however often its button is pressed.
import type { TadaDocumentNode } from 'gql.tada';
import { JobError } from '../api/jobs';
import { ApiError, request } from '../api/request';
import { Store } from '../store';

const PATIENCE_MS = 15_000;
/** After these, nobody can say whether the request was carried out. */
const UNKNOWN_OUTCOMES = ['UNREACHABLE', 'UNAVAILABLE', 'TIMED_OUT', 'INTERNAL_SERVER_ERROR'];
/** These come before the server looks for an earlier try, so they say nothing about one. */
const REFUSALS_AT_THE_DOOR = ['UNAUTHENTICATED', 'FORBIDDEN', 'RATE_LIMITED'];

export type Send = <Result, Variables>(
  mutation: TadaDocumentNode<Result, Variables>,
  variables: NoInfer<Variables>,
) => Promise<Result>;

/** Tells how far a job has come, from 0 to 1. The server has it by then, so the dialog may be closed. */
export type OnProgress = (share: number) => void;

export interface SubmissionState {
  isPending?: boolean;
  progress?: number;
  error?: Error;
  /** A try may have been carried out. Until that is settled, only the very same request can be sent. */
  isInDoubt?: boolean;
}

interface Step {
  idempotencyKey: string;
  variables: unknown;
}

export class Submission {
  readonly state = new Store<SubmissionState>({});
  private readonly steps: Step[] = [];

  /** Gives nothing if it fails, or if a try is already under way. */
  async run<Result>(
    work: (send: Send, onProgress: OnProgress) => Promise<Result>,
    patienceMs = PATIENCE_MS,
  ): Promise<{ result: Result } | undefined> {
    const { isPending, isInDoubt } = this.state.get();
    if (isPending) return undefined;
    this.state.set({ isPending: true, isInDoubt });

    const abort = new AbortController();
    let timer = setTimeout(() => abort.abort(), patienceMs);
    const timedOut = new Promise<never>((_, reject) => {
      abort.signal.onabort = () => reject(new ApiError('TIMED_OUT', 'The server has not answered in time.'));
    });
    const onProgress: OnProgress = (progress) => {
      abort.signal.throwIfAborted();
      clearTimeout(timer);
      timer = setTimeout(() => abort.abort(), patienceMs);
      this.state.set({ isPending: true, isInDoubt, progress });
    };

    let sent = 0;
    let answered = 0;
    const send: Send = async (mutation, variables) => {
      const step = (this.steps[sent] ??= { idempotencyKey: randomText(18), variables });
      if (!isInDoubt && JSON.stringify(step.variables) !== JSON.stringify(variables))
        throw new Error('The first part of this is already done, with the values that you gave at first.');
      sent++;
      const { idempotencyKey } = step;
      const result = await request(mutation, step.variables as typeof variables, {
        idempotencyKey,
        signal: abort.signal,
      });
      answered++;
      return result;
    };

    try {
      // It stays pending, since the dialog has yet to close.
      return { result: await Promise.race([timedOut, work(send, onProgress)]) };
    } catch (thrown) {
      const error = thrown as Error;
      const code = error instanceof ApiError && !(error instanceof JobError) ? error.code : '';
      // A job was started, and then could not be asked about.
      const isUnfollowed = code !== '' && sent > 0 && answered === sent;
      const isStillInDoubt =
        isUnfollowed ||
        UNKNOWN_OUTCOMES.includes(code) ||
        (isInDoubt === true && REFUSALS_AT_THE_DOOR.includes(code) && !(error as ApiError).needsApproval);
      // The step that was refused is free to change. Those before it are done, and keep their keys.
      if (!isStillInDoubt && error instanceof ApiError) this.steps.length = Math.max(sent - 1, 0);
      this.state.set({ error, isInDoubt: isStillInDoubt });
      return undefined;
    } finally {
      clearTimeout(timer);
    }
  }
}

/** In base64url. A page on plain HTTP has no `crypto.randomUUID`. */
export function randomText(bytes: number): string {
  return btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(bytes))))
    .replaceAll('+', '-')
    .replaceAll('/', '_')
    .replaceAll('=', '');
}
