import type { Limits } from '@docket/engine';
import { Refusal } from '@docket/events';
import {
  getNamedType,
  isObjectType,
  Kind,
  SchemaMetaFieldDef,
  TypeMetaFieldDef,
  valueFromASTUntyped,
  type DocumentNode,
  type FieldNode,
  type GraphQLField,
  type GraphQLObjectType,
  type GraphQLResolveInfo,
  type GraphQLSchema,
  type OperationDefinitionNode,
  type SelectionSetNode,
} from 'graphql';

const ROOT_FIELDS: Record<string, GraphQLField<unknown, unknown>> = {
  __schema: SchemaMetaFieldDef,
  __type: TypeMetaFieldDef,
};

export function isIntrospection({ name }: FieldNode): boolean {
  return Object.hasOwn(ROOT_FIELDS, name.value);
}

/**
 * How many values the introspection in a valid operation would give. Its lists take no page size and lead back to
 * each other, so no estimate fits both the standard query and a hostile one. This counts along the schema itself,
 * builds nothing, and stops at the limit.
 */
export function countIntrospection(
  schema: GraphQLSchema,
  { definitions }: DocumentNode,
  operation: OperationDefinitionNode,
  variables: Record<string, unknown>,
  { introspectionValues }: Limits,
): number {
  const fragments = new Map(
    definitions.flatMap((each) => (each.kind === Kind.FRAGMENT_DEFINITION ? [[each.name.value, each]] : [])),
  );
  const info = { schema } as GraphQLResolveInfo;
  let values = 0;

  function count(
    set: SelectionSetNode | undefined,
    type: GraphQLObjectType | undefined,
    source: unknown,
  ): void {
    for (const node of set?.selections ?? []) {
      if (++values > introspectionValues)
        throw new Refusal(
          'TOO_LARGE',
          `The introspection is over the limit of ${introspectionValues} values.`,
        );
      if (node.kind === Kind.FIELD)
        countField(node, (type?.getFields() ?? ROOT_FIELDS)[node.name.value], source);
      else if (node.kind === Kind.INLINE_FRAGMENT) count(node.selectionSet, type, source);
      else count(fragments.get(node.name.value)?.selectionSet, type, source);
    }
  }

  function countField(
    node: FieldNode,
    field: GraphQLField<unknown, unknown> | undefined,
    source: unknown,
  ): void {
    if (!node.selectionSet || !field?.resolve) return;
    const type = getNamedType(field.type);
    const named = node.arguments?.find(({ name }) => name.value === 'name');
    const name = named && valueFromASTUntyped(named.value, variables);
    const args = { name: typeof name === 'string' ? name : '', includeDeprecated: true };
    for (const item of [field.resolve(source, args, undefined, info) ?? []].flat())
      if (isObjectType(type)) count(node.selectionSet, type, item);
  }

  count(operation.selectionSet, undefined, undefined);
  return values;
}
