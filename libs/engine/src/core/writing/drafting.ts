// Finds the input that a command would record, by running it as far as that point.
import type { InputType, Payload } from '@docket/events';
import type { Batch } from '@docket/ledger';
import type { Caller } from '../workspaces/caller';

class Drafted extends Error {
  constructor(readonly payload: Payload<InputType>) {
    super('The command has reached its input.');
  }
}

/** `run` is a command that records one input, through `submitAs`. Nothing is recorded. */
export async function inputOf(caller: Caller, run: (caller: Caller) => unknown): Promise<Payload<InputType>> {
  try {
    await run({ ...caller, isDrafting: true });
  } catch (error) {
    if (!(error instanceof Drafted)) throw error;
    const { payload } = error;
    return { ...payload, data: { ...payload.data, requestKey: undefined } } as Payload<InputType>;
  }
  throw new Error('The command ended without an input.');
}

/** A batch to read from, which ends the command when it would record. */
export function draftingBatch(batch: Batch): Batch {
  const record = (_: string, payload: Payload<InputType>): never => {
    throw new Drafted(payload);
  };
  return Object.create(batch, { record: { value: record } }) as Batch;
}
