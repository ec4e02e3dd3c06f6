import { randomBytes } from 'node:crypto';
import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { skimEvent } from '@docket/events';
import { PersonSurvey, readPerson, type Person, type PersonInput } from '@docket/kernel';
import type { Workspace } from '../../core/workspaces/workspaces';

export interface Pacing {
  /** Awaited after each page of work. */
  pace?: () => Promise<void>;
  /** Counts each reading of the ledger from 0. Most people need one. */
  progress?: (done: number, total: number) => void;
}

/** Reads the ledger for what is a person's. Hand the result to a `PersonScan`, to learn it of each event. */
export async function findPerson(
  { ledger }: Workspace,
  input: PersonInput,
  pacing: Pacing = {},
): Promise<Person> {
  const pace = (): Promise<void> => pacing.pace?.() ?? yieldToOthers();
  const begun = await ledger.read((state) => {
    const given = readPerson(input, state);
    const hasOnlyTexts = given.onBehalfOf.length + given.records.length === 0;
    return { survey: PersonSurvey.begin(given, state, randomBytes), size: state.size, hasOnlyTexts };
  });
  const { size, hasOnlyTexts } = begun;
  let result: Person | PersonSurvey = begun.survey;
  while (result instanceof PersonSurvey) {
    for await (const page of hasOnlyTexts ? [] : ledger.history.scan(0, size)) {
      for (const stored of page) result.feed(skimEvent(stored));
      pacing.progress?.((page.at(-1)?.position ?? 0) + 1, size);
      await pace();
    }
    const steps: Generator<void, Person | PersonSurvey> = result.finish();
    let step = steps.next();
    for (; !step.done; step = steps.next()) await pace();
    result = step.value;
  }
  return { ...result, size };
}
