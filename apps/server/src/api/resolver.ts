import { Inject } from '@nestjs/common';
import { CommandBus, QueryBus } from '@nestjs/cqrs';
import type { At } from '@docket/client';
import type { InputType, LedgerEvent, Payload } from '@docket/events';
import type { WorkspaceState } from '@docket/kernel';
import type { Caller } from '../core/caller';
import { ReadState, type StateAtTime } from '../core/read-state';
import { RecordInput } from '../core/record-input';
import { Settings } from '../core/settings';

export interface AtArgs {
  at?: At | null;
}

/** What every resolver works with: it turns arguments into a command or a query, and the result into a view. */
export abstract class FeatureResolver {
  @Inject(CommandBus) protected readonly commands!: CommandBus;
  @Inject(QueryBus) protected readonly queries!: QueryBus;
  @Inject(Settings) protected readonly settings!: Settings;

  protected async record(caller: Caller, payload: Payload<InputType>): Promise<LedgerEvent[]> {
    return (await this.commands.execute(new RecordInput(caller, payload))).events;
  }

  /** For a result that comes from the state: a later `read` would give a retry another one. */
  protected async recordAndRead<T>(
    caller: Caller,
    payload: Payload<InputType>,
    look: (state: WorkspaceState) => T,
  ): Promise<T> {
    return (await this.commands.execute(new RecordInput(caller, payload, look))).seen;
  }

  protected read<T>(
    caller: Caller,
    at: AtArgs['at'],
    look: (then: StateAtTime, now: StateAtTime) => T,
  ): Promise<T> {
    return this.queries.execute(new ReadState(caller, at, look));
  }
}
