import type { Decision, DocketSession, Outcome } from '@docket/client';
import { isJsonObject, type Json, type JsonObject } from '@docket/json';
import { warn } from '../../output';
import { describeError, excerpt } from '../calls';
import { CANCELLED, keyOf, type Message } from './messages';

/** Tasks whose end nobody asks for would otherwise be kept for ever. */
const MAX_OPEN_TASKS = 10_000;

interface Ending {
  outcome: Outcome;
  detail?: object;
  result?: JsonObject;
}

/** Follows the calls that were passed on, and reports how each ends. */
export class Outcomes {
  /** Proposals by the id of their request, and by that of the task that a request turned into. */
  private readonly calls = new Map<string, Decision>();
  private readonly tasks = new Map<string, Decision>();
  /** Tasks by the id of a request about them. */
  private readonly questions = new Map<string, { method: string; task: string }>();
  private readonly reports = new Set<Promise<void>>();

  constructor(private readonly session: () => DocketSession) {}

  get running(): number {
    return this.calls.size;
  }

  isRunning(id: unknown): boolean {
    return this.calls.has(keyOf(id));
  }

  begin({ id }: Message, proposal: Decision): void {
    this.calls.set(keyOf(id), proposal);
  }

  fromClient({ id, method, params: { requestId, taskId } }: Message): void {
    if (method === CANCELLED) {
      this.questions.delete(keyOf(requestId));
      void this.end(this.calls, keyOf(requestId), unknown('The client cancelled it while it ran.'));
    } else if (
      id !== undefined &&
      method?.startsWith('tasks/') &&
      typeof taskId === 'string' &&
      this.tasks.has(taskId)
    ) {
      this.questions.set(keyOf(id), { method, task: taskId });
    }
  }

  /** For a call that was claimed, and then not passed on. */
  neverRan(proposal: Decision, error: string): Promise<void> {
    return this.report(proposal, notRun(error));
  }

  /** For a request to which the server will give no answer. A task may still be asked about again. */
  lose(id: unknown, error: string, mayHaveRun: boolean): Promise<void> | undefined {
    this.questions.delete(keyOf(id));
    return this.end(this.calls, keyOf(id), mayHaveRun ? unknown(error) : notRun(error));
  }

  /** Gives the report that the message sets off, if any. */
  fromServer(message: JsonObject): Promise<void> | undefined {
    const { id, method, params, result } = message;
    if (typeof method === 'string')
      return method.startsWith('notifications/tasks') ? this.seeTask(params) : undefined;

    const key = keyOf(id);
    const question = this.questions.get(key);
    this.questions.delete(key);
    if (question?.method === 'tasks/result') return this.end(this.tasks, question.task, endingOf(message));
    if (question) return this.seeTask(result);

    const proposal = this.calls.get(key);
    const task = isJsonObject(result) && (result.resultType === 'task' ? result : result.task);
    if (proposal === undefined || !isJsonObject(task) || typeof task.taskId !== 'string')
      return this.end(this.calls, key, endingOf(message));
    this.calls.delete(key);
    this.tasks.set(task.taskId, proposal);
    const [oldest = ''] = this.tasks.keys();
    if (this.tasks.size > MAX_OPEN_TASKS)
      void this.end(this.tasks, oldest, unknown('Its task was never collected.'));
    return this.seeTask(task);
  }

  /** Reports all that is still open, and waits for every report. */
  async close(): Promise<void> {
    for (const open of [this.calls, this.tasks])
      for (const key of open.keys())
        void this.end(open, key, unknown('The MCP server or its connection ended before it gave a result.'));
    await Promise.all(this.reports);
  }

  /** Under 2025-11-25 a completed task has no result in it: that comes with tasks/result. */
  private seeTask(task: Json | undefined): Promise<void> | undefined {
    if (!isJsonObject(task) || typeof task.taskId !== 'string') return undefined;
    const { taskId, status, statusMessage, result, error } = task;
    if (status === 'cancelled') return this.end(this.tasks, taskId, unknown('Its task was cancelled.'));
    if (status === 'failed')
      return this.end(this.tasks, taskId, failed(isJsonObject(error) ? error.message : statusMessage));
    return status === 'completed' && result ? this.end(this.tasks, taskId, endingOf({ result })) : undefined;
  }

  private end(open: Map<string, Decision>, key: string, ending: Ending): Promise<void> | undefined {
    const proposal = open.get(key);
    open.delete(key);
    return proposal && this.report(proposal, ending);
  }

  private report(proposal: Decision, { outcome, detail, result }: Ending): Promise<void> {
    const report = this.session()
      .reportOutcome(proposal, outcome, { detail, result })
      .catch((error: unknown) =>
        warn(`docket: The outcome of proposal ${proposal.id} was not recorded: ${describeError(error)}`),
      )
      .finally(() => this.reports.delete(report));
    this.reports.add(report);
    return report;
  }
}

function endingOf({ result, error }: JsonObject): Ending {
  if (isJsonObject(error)) return failed(error.message);
  if (!isJsonObject(result)) return unknown('The MCP server gave neither a result nor an error.');
  const { resultType = 'complete', isError, content } = result;
  // The client's next round is a tools/call of its own, and is gated as one.
  if (resultType !== 'complete') return { outcome: 'UNKNOWN', detail: { resultType: excerpt(resultType) } };
  if (isError !== true) return { outcome: 'SUCCEEDED', result };
  const [first] = Array.isArray(content) ? content : [];
  return failed(isJsonObject(first) ? first.text : undefined);
}

function failed(text: unknown): Ending {
  return { outcome: 'FAILED', detail: { error: excerpt(text) } };
}

function notRun(error: string): Ending {
  return { outcome: 'FAILED', detail: { ran: false, error: excerpt(error) } };
}

function unknown(error: string): Ending {
  return { outcome: 'UNKNOWN', detail: { error } };
}
