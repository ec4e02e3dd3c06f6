// Evaluates expressions against a session that is given as plain data.
import { jsonEqual } from '@docket/json';
import { Unanswerable, type Facts, type SessionReader } from '../src/model/checks';
import { StepMeter } from '../src/model/step-meter';
import { compileCondition } from '../src/rules/expressions/condition';
import { compileFormula } from '../src/rules/expressions/formula';
import { userSaid } from '../src/rules/sessions/user-said';

export const STEPS = 1_000_000;
export const TOKEN = 'secret-password-0123456789abcdef';
export const REDACTED = { problem: 'read a value that was redacted as a secret' };
export const AMBIGUOUS = { problem: expect.stringContaining('depends on the letter case') };
export const failed = (detail: string) => ({ problem: 'failed', detail: expect.stringContaining(detail) });

/** Each memory is a list of keys with their values. The one named `lost` is unknown. */
export function sessionOf(memories: Record<string, [any, any?][]>, messages: string[] = []): SessionReader {
  const entriesOf = (name: string) => {
    if (name === 'lost') throw new Unanswerable('reads the memory "lost", which is unknown');
    return memories[name] ?? [];
  };
  const find = (name: string, sought: any) => {
    const entry = entriesOf(name).find(([key]) => jsonEqual(key, sought));
    const isRespelled = ([key]: [any, any?]) =>
      typeof key === 'string' && key.normalize() === sought?.normalize?.();
    if (!entry && entriesOf(name).some(isRespelled))
      throw new Unanswerable('asks for a value in another form');
    return entry;
  };
  return {
    id: 's1',
    isSet: (name) => entriesOf(name).length > 0,
    holds: (name, sought) => find(name, sought) !== undefined,
    get: (name, sought) => find(name, sought)?.[1],
    userSaid: (text, meter) => userSaid(messages, text, meter),
  };
}

export function factsOf(facts: Partial<Facts> = {}): Facts {
  return { agent: { id: 'support', groups: ['bots'] }, now: '2026-03-07T23:30:00.250Z', ...facts };
}

export function check(source: string, args: any = {}, facts: Partial<Facts> = {}, steps = STEPS) {
  return compileCondition(source, ['args'])({ args }, new StepMeter(steps), factsOf(facts));
}

export function compute(source: string, bindings: any = {}, facts: Partial<Facts> = {}, steps = STEPS) {
  return compileFormula(source, ['args', 'result', 'after'])(bindings, new StepMeter(steps), factsOf(facts));
}
