import { Args, Mutation, Query, Resolver } from '@nestjs/graphql';
import type {
  Advice,
  Attempt,
  AttemptFilter,
  AttemptInput,
  ImportedAttemptInput,
  RestartKind,
} from '@docket/client';
import { findEvent, requireEvent } from '@docket/events';
import { searchAttempts } from '@docket/views';
import { CurrentCaller } from '../api/context';
import { withoutNulls } from '../api/inputs';
import { pageSize, startPosition, toPage, toPosition, type Page, type PageArgs } from '../api/paging';
import { FeatureResolver } from '../api/resolver';
import type { Caller } from '../core/caller';
import { checkNames } from '../core/known-names';
import { randomDraw } from '../core/draw';
import { sizeAfter } from '../core/first-result';
import { attemptView, loadAttempts, noSuchAttempt, seesAllAttempts } from './attempt-view';
import { BeginAttempt } from './begin-attempt';
import { StepAttempt, type Step, type Stepped } from './step-attempt';

interface StepArgs {
  attempt: string;
  calls: number;
}

interface RestartArgs extends StepArgs {
  kind?: RestartKind | null;
  monitorCalls?: number | null;
  reason?: string | null;
  costUsd?: number | null;
}

@Resolver()
export class AttemptsResolver extends FeatureResolver {
  @Query()
  async attempt(@CurrentCaller() caller: Caller, @Args('id') id: string): Promise<Attempt | undefined> {
    const position = toPosition(id);
    return position === undefined ? undefined : (await loadAttempts(caller, [position], caller.size))[0];
  }

  @Query()
  async attempts(
    @CurrentCaller() caller: Caller,
    @Args() args: { where?: AttemptFilter | null } & PageArgs,
  ): Promise<Page<Attempt>> {
    const size = pageSize(args, this.settings.limits);
    const filter = withoutNulls(args.where ?? {});
    await checkNames(caller, filter);
    if (!seesAllAttempts(caller) && (filter.agent ??= caller.principal.id) !== caller.principal.id)
      return toPage([], size, String);
    const { name: workspace, projector, ledger } = caller.workspace;
    await projector.reach(caller.size);
    const range = { workspace, from: startPosition(args), to: caller.size, limit: size + 1 };
    const redact = (text: string): string => ledger.redactor().text(text);
    const positions = (await searchAttempts(caller.workspace.views, { ...filter, ...range, redact })).map(
      ({ position }) => position,
    );
    return toPage(await loadAttempts(caller, positions, caller.size), size, ({ id }) => id);
  }

  @Mutation()
  async startAttempt(
    @CurrentCaller() caller: Caller,
    @Args('input') input: AttemptInput,
  ): Promise<Attempt | undefined> {
    const { scope, ...data } = withoutNulls(input);
    const content = scope === undefined ? undefined : { scope };
    const { story } = await this.commands.execute(
      new BeginAttempt(caller, { type: 'AttemptStarted', data, content }),
    );
    return attemptView(story, caller);
  }

  @Mutation()
  async importAttempt(
    @CurrentCaller() caller: Caller,
    @Args() { agent, input }: { agent: string; input: ImportedAttemptInput },
  ): Promise<{ attempt: Attempt | undefined; repeated: boolean }> {
    const { requestId, reference, ...run } = withoutNulls(input);
    const content = reference === undefined ? undefined : { reference };
    const command = new BeginAttempt(
      caller,
      { type: 'AttemptImported', data: { agent, ...run }, content },
      requestId,
    );
    const { story, repeated } = await this.commands.execute(command);
    return { attempt: attemptView(story, caller), repeated };
  }

  @Mutation()
  async raiseAlarm(
    @CurrentCaller() caller: Caller,
    @Args() args: StepArgs & { score?: number | null },
  ): Promise<Attempt | undefined> {
    const data = { ...stepData(args), draw: randomDraw() };
    return attemptView((await this.step(caller, { type: 'AlarmRaised', data })).story, caller);
  }

  @Mutation()
  async checkAttempt(@CurrentCaller() caller: Caller, @Args() args: StepArgs): Promise<Advice> {
    const { events, story } = await this.step(caller, { type: 'AttemptChecked', data: stepData(args) });
    const advice = findEvent(events, 'AdviceGiven')?.data;
    return (
      advice ?? {
        action: 'RESTART',
        basis: 'ORDERED',
        kind: requireEvent(story.slice(1), 'AttemptRestarted').data.kind,
      }
    );
  }

  @Mutation()
  async restartAttempt(
    @CurrentCaller() caller: Caller,
    @Args() args: RestartArgs,
  ): Promise<Attempt | undefined> {
    const { reason, kind = 'CLEAN', monitorCalls = 0, ...rest } = stepData(args);
    const content = reason === undefined ? undefined : { reason };
    const stepped = await this.step(caller, {
      type: 'RestartRequested',
      data: { ...rest, kind, monitorCalls },
      content,
    });
    const { position } = requireEvent(stepped.story.slice(1), 'AttemptRestarted');
    return (await loadAttempts(caller, [position], await sizeAfter(caller.workspace, stepped)))[0];
  }

  @Mutation()
  async endAttempt(
    @CurrentCaller() caller: Caller,
    @Args() args: StepArgs & { success: boolean; costUsd?: number | null },
  ): Promise<Attempt | undefined> {
    return attemptView(
      (await this.step(caller, { type: 'AttemptEnded', data: stepData(args) })).story,
      caller,
    );
  }

  private step(caller: Caller, step: Step): Promise<Stepped> {
    return this.commands.execute(new StepAttempt(caller, step));
  }
}

function stepData<Given extends StepArgs>(
  args: Given,
): Omit<ReturnType<typeof withoutNulls<Given>>, 'attempt'> & { attempt: number } {
  const attempt = toPosition(args.attempt);
  if (attempt === undefined) throw noSuchAttempt(args.attempt);
  return { ...withoutNulls(args), attempt };
}
