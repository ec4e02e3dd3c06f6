import { readTypeDefs } from '@docket/contract';
import { buildSchema, isEnumType, isSpecifiedScalarType } from 'graphql';
import { bindRootFields } from '../src/transport/graphql/bindings';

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

test('a field with no declaration stops the server from starting', () => {
  const careless = buildSchema(`${readTypeDefs()} extend type Query { secrets: JSON }`);
  expect(() => bindRootFields(careless, undefined as any, undefined as any)).toThrow(
    'secrets has no query of that name declared',
  );
});
