import { inspect } from 'node:util';
import { createContext, Script } from 'node:vm';
import { Refusal } from '@docket/events';
import { FileError } from '@docket/formats';
import { JsonSyntaxError } from '@docket/json';
import { ProofError } from '@docket/proof';
import { Dice, seedRanges } from '@test/seeds';
import { IS_THOROUGH } from '@test/thorough';
import { Gate } from '../libs/kernel/test/gate';
import { TARGETS } from './fuzz/targets';

const HANG_MS = 20_000;
/** What a crash says when it is dressed as a refusal. */
const CRASH =
  /Cannot (read|convert|use)|is not (a function|iterable)|call stack|Invalid \w+ (length|value)|\[object /;

// Only a script's time limit can end a loop that never yields.
const [script, context] = [new Script('work()'), createContext()];
const unlessItHangs = (work: () => unknown) =>
  script.runInContext(Object.assign(context, { work }), { timeout: HANG_MS });

const isClearRefusal = (error: any) =>
  [Refusal, FileError, JsonSyntaxError, ProofError].some((kind) => error instanceof kind) &&
  error.message !== '' &&
  !CRASH.test(error.message);

describe.each(Object.entries(TARGETS))('damaged %s', (_, { draw, use }) => {
  test.each(seedRanges(IS_THOROUGH ? 200 : 110, 1000))(
    'give a result or a clear refusal, for the seeds %d to %d',
    async (first, last) => {
      const faults = [];
      let results = 0;
      for (let seed = first; seed <= last; seed++) {
        const input = draw(new Dice(seed));
        try {
          await unlessItHangs(() => use(input));
          results++;
        } catch (error) {
          if (!isClearRefusal(error))
            faults.push(`Seed ${seed}: ${String(error).slice(0, 500)}\n${inspect(input)}`);
        }
      }
      expect(faults.slice(0, 5)).toEqual([]);
      // If none were taken, the sample itself would be at fault, and nothing behind the first check tried.
      if (last - first > 100) expect(results).toBeGreaterThan(0);
    },
  );
});

describe('what random changes seldom make', () => {
  const doubling: any = { d40: { type: 'number' } };
  for (let n = 0; n < 40; n++) doubling[`d${n}`] = { allOf: Array(2).fill({ $ref: `#/$defs/d${n + 1}` }) };

  test.each([
    ['refers to itself', { $defs: { a: { allOf: [{ $ref: '#/$defs/a' }], minimum: 0 } }, $ref: '#/$defs/a' }],
    ['doubles its work forty times', { $defs: doubling, $ref: '#/$defs/d0' }],
  ])('a schema that %s denies, and says why', (_, schema) => {
    const gate = new Gate({ x: 1 }).allow('REPLACE', '').policy({ schemas: { '/x': schema } });
    expect(unlessItHangs(() => gate.patch(['replace', '/x', 2]))).toMatchObject({
      outcome: 'ERROR',
      explanation: expect.stringContaining('The schema for /x went past the limit'),
    });
  });

  test('brackets are bounded by their count, whatever the stack could take, and not inside text', () => {
    const allow = (when: string) => new Gate().allow('CALL', 'tool:a', when).call('a', { s: '' }).outcome;
    const nested = (depth: number, open = '(') => `${open.repeat(depth)}true${')'.repeat(depth)}`;
    expect([allow(nested(64)), allow(`args.s != "${'('.repeat(99)}"`)]).toEqual(['APPROVED', 'APPROVED']);
    for (const when of [nested(65), nested(65, '( // )\n'), `r"\\" != ")" && ${nested(65)} && "" == ""`])
      expect(() => allow(when)).toThrow('nested over 64 levels');
  });
});
