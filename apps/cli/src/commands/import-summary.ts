import type { Proposal, Refusal } from '@docket/client';
import type { RecordedCall } from '@docket/formats';
import { stringifyExact } from '@docket/json';
import { count } from '../output';

const EXAMPLES_PER_REASON = 3;
const REASONS_SHOWN = 20;
const EXCERPT_LENGTH = 100;

type Decision = Pick<Proposal, 'id' | 'status' | 'code' | 'explanation' | 'wouldWait'>;

export interface CallResult {
  proposal?: Decision | null;
  error?: Refusal | null;
  repeated: boolean;
}

interface Reason extends Pick<Decision, 'code' | 'explanation'> {
  count: number;
  examples: { proposal: string; path: string; tool: string; args: string }[];
}

/** What an import found. It covers all the calls read, also those that an earlier import recorded. */
export class ImportSummary {
  files = 0;
  calls = 0;
  recorded = 0;
  denied = 0;
  wouldWait = 0;
  readonly attempts = { recorded: 0, alreadyRecorded: 0, withoutOutcome: 0 };
  readonly registered: string[] = [];
  readonly failures: { path: string; cause: string }[] = [];
  private readonly reasons = new Map<string, Reason>();

  add(
    path: string,
    { tool, args }: RecordedCall,
    { id, status, code, explanation, wouldWait }: Decision,
    repeated: boolean,
  ): void {
    this.calls++;
    if (!repeated) this.recorded++;
    if (wouldWait) this.wouldWait++;
    if (status === 'APPROVED') return;
    this.denied++;
    const key = `${code} ${explanation}`;
    const reason = this.reasons.get(key) ?? { code, explanation, count: 0, examples: [] };
    this.reasons.set(key, reason);
    if (reason.count++ < EXAMPLES_PER_REASON)
      reason.examples.push({ proposal: id, path, tool, args: excerpt(args) });
  }

  addAttempt(repeated: boolean, hasOutcome: boolean): void {
    this.attempts[repeated ? 'alreadyRecorded' : 'recorded']++;
    if (!hasOutcome) this.attempts.withoutOutcome++;
  }

  toJSON(): object {
    const { files, calls, recorded, denied, wouldWait, registered, failures } = this;
    const counts = {
      files,
      calls,
      recorded,
      alreadyRecorded: calls - recorded,
      approved: calls - denied - wouldWait,
      wouldWait,
      denied,
    };
    return { ...counts, attempts: this.attempts, reasons: this.commonestReasons(), registered, failures };
  }

  describe(): string[] {
    const { files, calls, recorded, denied, wouldWait, registered, failures } = this;
    const number = (value: number): string => value.toLocaleString('en-US');
    const reasons = this.commonestReasons();
    const lines = [
      `Read ${count(calls, 'tool call')} from ${count(files, 'file')}: ${number(recorded)} new, ${number(calls - recorded)} already recorded.`,
      this.describeAttempts(),
      `${number(calls - denied - wouldWait)} would have been approved, and ${number(denied)} denied.`,
    ];
    if (wouldWait > 0)
      lines.push(
        `${number(wouldWait)} more would have waited for monitors or a reviewer. To list them: docket search --would-wait`,
      );
    for (const reason of reasons.slice(0, REASONS_SHOWN)) {
      lines.push('', `${number(reason.count)} ${reason.code}: ${reason.explanation}`);
      for (const { proposal, path, tool, args } of reason.examples) {
        lines.push(`  proposal ${proposal}, from ${path}`, `    ${tool} ${args}`);
      }
    }
    if (reasons.length > REASONS_SHOWN)
      lines.push('', `${count(reasons.length - REASONS_SHOWN, 'rarer reason')} not shown; see --json.`);
    if (registered.length > 0)
      lines.push('', `Registered as agents, with no grants: ${registered.join(', ')}.`);
    if (failures.length > 0)
      lines.push('', `${count(failures.length, 'path')} could not be imported in full; each is named above.`);
    return lines;
  }

  private describeAttempts(): string {
    const { recorded, withoutOutcome } = this.attempts;
    const unusable =
      withoutOutcome > 0
        ? ` No restart audit can use the ${withoutOutcome} with no pass-or-fail outcome.`
        : '';
    return `Recorded ${count(recorded, 'new attempt')}.${unusable}`;
  }

  private commonestReasons(): Reason[] {
    return [...this.reasons.values()].sort((a, b) => b.count - a.count);
  }
}

function excerpt(args: unknown): string {
  const text = stringifyExact(args ?? {});
  return text.length > EXCERPT_LENGTH ? `${text.slice(0, EXCERPT_LENGTH).toWellFormed()}...` : text;
}
