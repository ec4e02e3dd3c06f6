import { DocketError, type DocketClient, type Principal } from '@docket/client';
import { id } from '@docket/events';
import {
  FileError,
  findFiles,
  readAtif,
  readText,
  type RecordedCall,
  type RecordedRun,
} from '@docket/formats';
import { stringifyExact } from '@docket/json';
import { connect } from '../connect';
import { EXIT, UsageError } from '../failure';
import { count, Progress, report, warn, type ReportFlags } from '../output';
import { describeStanding } from '../histories/describe';
import { ImportSummary, type CallResult } from './import-summary';

export interface ImportFlags extends ReportFlags {
  agent?: string;
}

const BATCH_CALLS = 200;
const BATCH_BYTES = 512 * 1024;
/** Nothing later would fare better. */
const FATAL_CODES = ['UNAVAILABLE', 'UNAUTHENTICATED', 'RATE_LIMITED', 'FORBIDDEN'];

const IMPORT_CALLS = `mutation ($agent: ID!, $inputs: [ImportedCallInput!]!) {
  importCalls(agent: $agent, inputs: $inputs) { repeated error { code message } proposal { id status code explanation wouldWait } }
}`;

const IMPORT_ATTEMPT = `mutation ($agent: ID!, $input: ImportedAttemptInput!) {
  importAttempt(agent: $agent, input: $input) { repeated attempt { id } }
}`;
const UNKNOWN = 'unknown';

type Standings = Pick<Principal, 'standing' | 'ownStanding'>;

/** What all the calls of one run have in common. */
interface RunFields {
  reference?: string;
  attempt: string;
}

export async function importRuns(paths: string[], flags: ImportFlags): Promise<void> {
  const badAgent = flags.agent === undefined ? undefined : id.safeParse(flags.agent).error;
  if (badAgent) throw new UsageError(`--agent ${badAgent.issues[0]?.message}.`);
  const summary = new ImportSummary();
  const importer = new Importer(connect(), summary, flags.agent);
  const fail = (path: string, cause: string): void => {
    summary.failures.push({ path, cause });
    warn(`${path}: ${cause.replace(/\.$/, '')}.`);
  };

  const { files, problems } = await findFiles(paths, '.json');
  for (const { path, cause } of problems) fail(path, cause);
  const progress = new Progress();
  if (files.length > 0) warn(`Importing ${count(files.length, 'file')}...`);
  for (const [index, path] of files.entries()) {
    try {
      await importer.importFile(path);
    } catch (error) {
      if (error instanceof DocketError && FATAL_CODES.includes(error.code)) {
        throw new DocketError(
          error.code,
          `${error.message} The import stopped at ${path}; it is safe to run again.`,
        );
      }
      if (!(error instanceof FileError || error instanceof DocketError)) throw error;
      fail(path, error.message);
    }
    progress.update(`${index + 1} of ${count(files.length, 'file')}, ${count(summary.calls, 'call')}`);
  }
  progress.end();
  report(flags, summary, () => summary.describe());
  if (summary.failures.length > 0) process.exitCode = EXIT.badInput;
}

class Importer {
  private readonly readyAgents = new Set<string>();

  constructor(
    private readonly client: DocketClient,
    private readonly summary: ImportSummary,
    private readonly agent: string | undefined,
  ) {}

  async importFile(path: string): Promise<void> {
    const run = readAtif(await readText(path));
    const agent = await this.prepareAgent(this.agent ?? run.agent);
    const shared = { reference: run.name, attempt: await this.recordAttempt(agent, run) };
    const refusals: string[] = [];
    for (const calls of inBatches(run.calls)) {
      const results = await this.send(agent, calls, shared);
      calls.forEach((call, index) => {
        const result = results[index];
        if (result?.proposal) this.summary.add(path, call, result.proposal, result.repeated);
        else refusals.push(`call ${run.calls.indexOf(call) + 1} was refused: ${result?.error?.message}`);
      });
    }
    const [first, ...others] = refusals;
    if (first !== undefined)
      throw new FileError(others.length > 0 ? `${first} (and ${others.length} more)` : first);
    this.summary.files++;
  }

  private async recordAttempt(agent: string, { name, attempt }: RecordedRun): Promise<string> {
    const { id: requestId, task = UNKNOWN, runtime = UNKNOWN, ...facts } = attempt;
    const { importAttempt: imported } = await this.client.request<{
      importAttempt: { attempt: { id: string }; repeated: boolean };
    }>(IMPORT_ATTEMPT, { agent, input: { requestId, task, runtime, reference: name, ...facts } });
    this.summary.addAttempt(imported.repeated, facts.success !== undefined);
    return imported.attempt.id;
  }

  /** A call that is past a limit of the whole request must not keep the others out. */
  private async send(agent: string, calls: RecordedCall[], shared: RunFields): Promise<CallResult[]> {
    const inputs = calls.map(({ id: requestId, tool, args }) => ({ requestId, tool, args, ...shared }));
    try {
      const { importCalls } = await this.client.request<{ importCalls: CallResult[] }>(IMPORT_CALLS, {
        agent,
        inputs,
      });
      const fatal = importCalls.find(({ error }) => FATAL_CODES.includes(error?.code ?? ''))?.error;
      if (fatal) throw new DocketError(fatal.code, fatal.message);
      return importCalls;
    } catch (error) {
      if (!(error instanceof DocketError) || error.code !== 'TOO_LARGE') throw error;
      if (calls.length === 1) return [{ error, repeated: false }];
      const half = Math.ceil(calls.length / 2);
      return [
        ...(await this.send(agent, calls.slice(0, half), shared)),
        ...(await this.send(agent, calls.slice(half), shared)),
      ];
    }
  }

  private async prepareAgent(agent: string | undefined): Promise<string> {
    if (agent === undefined) throw new FileError('it names no agent; give one with --agent');
    if (this.readyAgents.has(agent)) return agent;
    if (!id.safeParse(agent).success) {
      throw new FileError(
        `its agent's name, ${JSON.stringify(agent)}, cannot be a principal's id; give one with --agent`,
      );
    }
    const { principal } = await this.client.request<{ principal: Standings | null }>(
      'query ($id: ID!) { principal(id: $id) { standing ownStanding } }',
      { id: agent },
    );
    const found = principal ?? (await this.register(agent));
    // A call is imported once, so it would stay on record as denied for a stop that had nothing to do with it.
    if (found.standing !== 'ACTIVE')
      throw new FileError(
        `${agent} is ${describeStanding(found)}, so its calls would all be denied for that alone`,
      );
    this.readyAgents.add(agent);
    return agent;
  }

  private async register(agent: string): Promise<Standings> {
    const { register } = await this.client
      .request<{ register: { principal: Standings } }>(
        'mutation ($id: ID!) { register(input: { id: $id, roles: [AGENT] }) { principal { standing ownStanding } } }',
        { id: agent },
      )
      .catch((error: unknown) => {
        if (!(error instanceof DocketError) || error.code !== 'FORBIDDEN') throw error;
        const why = error.request ? 'registering one needs approval' : 'only an admin can register one';
        throw new FileError(`there is no agent ${agent}, and ${why}`);
      });
    this.summary.registered.push(agent);
    return register.principal;
  }
}

function inBatches(calls: RecordedCall[]): RecordedCall[][] {
  const batches: RecordedCall[][] = [];
  let bytes = 0;
  for (const call of calls) {
    const size = stringifyExact(call.args).length;
    const last = batches.at(-1);
    if (last && last.length < BATCH_CALLS && bytes + size <= BATCH_BYTES) {
      last.push(call);
      bytes += size;
    } else {
      batches.push([call]);
      bytes = size;
    }
  }
  return batches;
}
