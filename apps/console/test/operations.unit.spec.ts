import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSchema, Kind, NoUnusedFragmentsRule, parse, specifiedRules, validate } from 'graphql';

function read(folder: string, ending: RegExp) {
  return (readdirSync(folder, { recursive: true }) as string[])
    .filter((name) => ending.test(name))
    .map((name) => readFileSync(join(folder, name), 'utf8'));
}

// To the type checker a field that does not exist is only `unknown`, which some uses would let pass.
test("every one of the console's operations is valid against the schema", () => {
  const schema = buildSchema(read('libs/contract/src', /\.graphql$/).join('\n'));
  const definitions = read('apps/console/src', /\.tsx?$/)
    .flatMap((source) => [...source.matchAll(/graphql\(\s*`([^`]+)`/g)])
    .flatMap(([, text]) => parse(text!).definitions);
  const fragments = definitions.filter(({ kind }) => kind === Kind.FRAGMENT_DEFINITION);
  const operations = definitions.filter(({ kind }) => kind === Kind.OPERATION_DEFINITION);
  const rules = specifiedRules.filter((rule) => rule !== NoUnusedFragmentsRule);

  const errors = operations.flatMap((operation) =>
    validate(schema, { kind: Kind.DOCUMENT, definitions: [operation, ...fragments] }, rules),
  );

  expect(operations.length).toBeGreaterThan(5);
  expect(errors.map(({ message }) => message)).toEqual([]);
});
