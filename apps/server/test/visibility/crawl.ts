// Reads all that the schema offers, so that a new field is covered without anyone listing it here.
import { readTypeDefs } from '@docket/contract';
import type { Role } from '@docket/events';
import { Api, eventually } from '@test/api';
import { subscribe } from '@test/subscribe';
import {
  buildSchema,
  getNamedType,
  isObjectType,
  isRequiredArgument,
  type GraphQLField,
  type GraphQLObjectType,
} from 'graphql';
import { declaredAs } from '../../src/transport/graphql/bindings';

export const schema = buildSchema(readTypeDefs());

/** GraphQL literals to try, by `field.argument` or else by the argument's name. */
export type Values = Record<string, string[]>;

/** A full page of steps within each item of another would be more than one request may hold. */
const SHORT_PAGE = '(first: 5)';

/** Every field beneath a type, but for those in `closed`. A type is not entered again from within itself. */
export function everyField(type: string, closed = new Set<string>(), above: string[] = []): string {
  const object = schema.getType(type);
  if (!isObjectType(object)) return '';
  const fields = Object.values(object.getFields()).flatMap(({ name, type: result }) => {
    const inner = getNamedType(result).name;
    return closed.has(name) || above.includes(inner) || inner === type
      ? []
      : `${name}${inner === 'SessionStepConnection' ? SHORT_PAGE : ''} ${everyField(inner, closed, [...above, type])}`;
  });
  return `{ __typename ${fields.join(' ')} }`;
}

function argumentLists(field: GraphQLField<unknown, unknown>, values: Values): string[] {
  let lists = [''];
  for (const argument of field.args) {
    const given = values[`${field.name}.${argument.name}`] ?? values[argument.name];
    if (!given && isRequiredArgument(argument))
      throw new Error(`Give the test values for ${field.name}.${argument.name}.`);
    if (given) lists = lists.flatMap((list) => given.map((value) => `${list} ${argument.name}: ${value}`));
  }
  return lists.map((list) => (list === '' ? '' : `(${list})`));
}

/** One refused field would null all that is around it, so the request is sent again without it. */
export async function askAll(reader: Api, root: GraphQLObjectType, name: string, args: string) {
  const type = getNamedType(root.getFields()[name]!.type).name;
  const closed = new Set<string>();
  for (;;) {
    const answer = await reader.send(
      `${root.name.toLowerCase()} { ${name}${args} ${everyField(type, closed)} }`,
    );
    const errors: any[] = answer.errors ?? [];
    const unexpected = errors.find(
      ({ extensions }) => !/FORBIDDEN|NOT_FOUND|BAD_INPUT/.test(extensions.code),
    );
    if (answer.status !== 200 || unexpected) throw new Error(`${name}${args}: ${JSON.stringify(errors)}`);
    const refused = errors.filter(({ path }) => path.length > 1).map(({ path }) => path.at(-1));
    if (refused.length === 0) return answer;
    for (const field of refused) closed.add(field);
  }
}

/** The text of every answer, refusals included, by the request that gave it. `only` keeps to one role's queries. */
export async function readQueries(reader: Api, values: Values, only?: Role): Promise<Map<string, string>> {
  const [answers, root] = [new Map<string, string>(), schema.getQueryType()!];
  for (const field of Object.values(root.getFields())) {
    if (only && !declaredAs('query', field.name).declaration.permission.roles.includes(only)) continue;
    for (const args of argumentLists(field, values)) {
      const answer = await askAll(reader, root, field.name, args);
      answers.set(field.name + args, JSON.stringify(answer));
      if (/^This needs the role/.test(answer.errors?.[0].message)) break;
    }
  }
  return answers;
}

/** `lastOf` gives the position that each subscription has to reach, unless it is refused. */
export async function readSubscriptions(reader: Api, lastOf: Record<string, number>) {
  const answers = new Map<string, string>();
  for (const { name, type } of Object.values(schema.getSubscriptionType()!.getFields())) {
    // Its items hold one boolean. When they come is what it could give away, which has a test of its own.
    if (name === 'changes') continue;
    // The query of that name gives the same items.
    if (name === 'treeChanges') continue;
    if (!(name in lastOf)) throw new Error(`Tell the test where the subscription ${name} ends.`);
    const feed = subscribe(
      reader,
      `subscription { ${name}(after: 0) ${everyField(getNamedType(type).name)} }`,
    );
    await eventually(() =>
      expect(feed.end?.code === 'FORBIDDEN' || feed.received.at(-1)?.position >= lastOf[name]!).toBe(true),
    );
    await feed.close();
    answers.set(`subscription ${name}`, JSON.stringify([feed.received, feed.end]));
  }
  return answers;
}
