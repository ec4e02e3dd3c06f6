// The JSON-Schema-Test-Suite for draft 2020-12.
import { readdirSync } from 'node:fs';
import { Refusal } from '@docket/events';
import { UNMETERED } from '@docket/json';
import { describeWithShared, sharedJson, sharedPath } from '@test/shared';
import { StepMeter } from '../src/model/step-meter';
import { compileSchema } from '../src/rules/schemas/json-schema';

const SUITE = 'data/vectors/json-schema';

function run(folder: string) {
  const tally = { passed: 0, refused: 0, wronglyAccepted: [] as string[], wronglyDenied: [] as string[] };
  for (const file of readdirSync(sharedPath(folder)).filter((name) => name.endsWith('.json'))) {
    for (const { schema, tests, description } of sharedJson(`${folder}/${file}`)) {
      let check;
      try {
        check = compileSchema(schema);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        tally.refused += tests.length;
        continue;
      }
      for (const { data, valid, description: name } of tests) {
        const isAccepted = check(data, new StepMeter(1e6), UNMETERED) === undefined;
        if (isAccepted === valid) tally.passed++;
        else tally[isAccepted ? 'wronglyAccepted' : 'wronglyDenied'].push(`${file}: ${description}: ${name}`);
      }
    }
  }
  return tally;
}

describeWithShared('the JSON Schema test suite', () => {
  test('each required case passes, or its schema is refused', () => {
    // The standard lets a validator choose whether `format` is enforced, and these cases assume that it is not.
    const unenforced = expect.stringMatching(/^format\.json: .* only an annotation by default$/);
    expect(run(SUITE)).toEqual({
      passed: 1149,
      refused: 135,
      wronglyAccepted: [],
      wronglyDenied: Array(15).fill(unenforced),
    });
  });

  test.each([
    ['optional/format', 612, 152],
    ['optional', 144, 18],
  ])('so does each case in %s', (folder, passed, refused) => {
    expect(run(`${SUITE}/${folder}`)).toEqual({ passed, refused, wronglyAccepted: [], wronglyDenied: [] });
  });
});
