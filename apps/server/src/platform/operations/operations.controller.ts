import { Controller, Get, Headers, Res } from '@nestjs/common';
import { QueryBus } from '@nestjs/cqrs';
import { OpenWorkspacesQuery, Sender, Workspaces, type Workspace } from '@docket/engine';
import { keysThatAre } from '@docket/kernel';
import type { FastifyReply } from 'fastify';
import { ErrorTranslator, httpStatusOf } from '../../transport/errors';
import { bearerKey } from '../../transport/sender';
import { KurrentCopies } from '../kurrent/kurrent-copies';
import { Metrics, type WorkspaceReading } from '../metrics';
import { problemsOf, warningsOf, type Problem, type Warning } from './problems';

interface Health {
  status: 'ok' | 'degraded';
  problems: Pick<Problem, 'kind'>[] | (Problem & { workspace: string })[];
  /** What will become a problem. Only for those who run the server, and only if there is any. */
  warnings?: Warning[];
}

/** Anyone may learn whether the server is well. Names and counts are for those who run it. */
@Controller()
export class OperationsController {
  phase: 'starting' | 'serving' | 'stopping' = 'starting';

  constructor(
    private readonly workspaces: Workspaces,
    private readonly metrics: Metrics,
    private readonly copies: KurrentCopies,
    private readonly queries: QueryBus,
    private readonly errors: ErrorTranslator,
  ) {}

  /** Always 200, whatever the key: a restart mends none of these problems, and a damaged ledger is still served. */
  @Get('healthz')
  async health(@Headers('authorization') authorization?: string): Promise<Health> {
    const isAdmitted = await this.admit(authorization).then(
      () => true,
      () => false,
    );
    const problems = this.workspaces.all().flatMap((workspace) => {
      const ofCopy = this.copies
        .problemsOf(workspace)
        .map((problem): Problem => ({ kind: 'kurrentdb', problem }));
      return [...problemsOf(workspace), ...ofCopy].map((each) => ({ workspace: workspace.name, ...each }));
    });
    // Each kind once and in order, since even their number or sequence would tell of the workspaces.
    const kinds = [...new Set(problems.map(({ kind }) => kind))].sort().map((kind) => ({ kind }));
    const status = problems.length === 0 ? 'ok' : 'degraded';
    if (!isAdmitted) return { status, problems: kinds };
    const warnings = this.workspaces.all().flatMap(warningsOf);
    return warnings.length === 0 ? { status, problems } : { status, problems, warnings };
  }

  @Get('readyz')
  async readiness(
    @Res() reply: FastifyReply,
    @Headers('authorization') authorization?: string,
  ): Promise<void> {
    const reason = this.phase === 'serving' ? await this.databaseProblem() : `the server is ${this.phase}`;
    const health = await this.health(authorization);
    await reply
      .code(reason === undefined ? 200 : 503)
      .send({ ready: reason === undefined, reason, ...health });
  }

  @Get('metrics')
  async scrape(@Res() reply: FastifyReply, @Headers('authorization') authorization?: string): Promise<void> {
    try {
      const workspaces = await this.admit(authorization);
      const text = await this.metrics.render(workspaces.map(readingOf), this.copies.readings());
      await reply.type(this.metrics.contentType).header('cache-control', 'no-store').send(text);
    } catch (error) {
      const errors = this.errors.format(error);
      await reply.code(httpStatusOf(errors[0]?.extensions?.code)).send({ errors });
    }
  }

  private admit(authorization: string | undefined): Promise<Workspace[]> {
    return this.queries.execute(new OpenWorkspacesQuery(new Sender(bearerKey(authorization)), {}));
  }

  private databaseProblem(): Promise<string | undefined> {
    return this.workspaces.checkDatabase().then(
      () => undefined,
      () => 'the database does not answer',
    );
  }
}

function readingOf({ name, ledger, projector }: Workspace): WorkspaceReading {
  return {
    workspace: name,
    ledger_events: ledger.size,
    ledger_read_only: Number(ledger.fault !== undefined),
    clock_behind_seconds: ledger.clock.behindMs / 1000,
    queued_commands: ledger.queuedWrites,
    halted: Number(ledger.unsettledState.halted),
    open_sessions: ledger.unsettledState.sessions.size,
    keys_expiring: keysThatAre(ledger.unsettledState, 'EXPIRING', ledger.time).length,
    keys_expired: keysThatAre(ledger.unsettledState, 'EXPIRED', ledger.time).length,
    views_lag_events: Math.max(0, ledger.size - projector.size),
    views_failing: Number(projector.isFailing),
  };
}
