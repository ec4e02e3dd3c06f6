import { buildSchema, isEnumType, isSpecifiedScalarType } from 'graphql';
import { readTypeDefs } from '../src/api/options';
import { enforcePermissions } from '../src/api/permissions';

const schema = buildSchema(readTypeDefs());

test('every type, field and enum value is described', () => {
  const types = Object.values(schema.getTypeMap()).filter(
    (type) => !type.name.startsWith('__') && !isSpecifiedScalarType(type),
  );
  const undescribed = types.flatMap((type: any) =>
    [type, ...(isEnumType(type) ? type.getValues() : Object.values(type.getFields?.() ?? {}))]
      .filter(({ description }: any) => !description)
      .map(({ name }: any) => `${type.name}.${name}`),
  );
  expect(undescribed).toEqual([]);
});

test('a field that declares no permission stops the server from starting', () => {
  const careless = buildSchema(`${readTypeDefs()} extend type Query { secrets: JSON }`);
  for (const field of Object.values(careless.getQueryType()!.getFields())) field.resolve = () => null;
  expect(() => enforcePermissions(careless, undefined as any)).toThrow(
    'secrets does not declare who may use it',
  );
});
