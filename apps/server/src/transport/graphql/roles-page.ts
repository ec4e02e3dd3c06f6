// The tables in docs/reference/roles.md. `npm run generate` writes them between the page's markers.
import { EVENTS, LIMITED_ROLES, RECORDS, type Declaration, type LimitedRole } from '@docket/engine';
import type { GraphQLObjectType, GraphQLSchema } from 'graphql';
import { declaredAs } from './bindings';
import { FIELDS } from './fields';

const NONE = 'None';

const code = (names: readonly string[]): string => names.map((name) => `\`${name}\``).join(', ');
const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1).toLowerCase();
const roleNames = (roles: readonly string[]): string => roles.map(capitalised).join(', ');

export function manualTables(schema: GraphQLSchema): Record<string, string> {
  return {
    records: table(
      ['Records', ...LIMITED_ROLES.map(capitalised)],
      Object.entries<Partial<Record<LimitedRole, string>>>(RECORDS).map(([kind, reach]) => [
        capitalised(kind),
        ...LIMITED_ROLES.map((role) => reach[role] ?? NONE),
      ]),
    ),
    queries: rootTable('query', 'Queries', schema.getQueryType()),
    subscriptions: rootTable('subscription', 'Subscriptions', schema.getSubscriptionType()),
    mutations: rootTable('command', 'Mutations', schema.getMutationType()),
    fields: table(
      ['Type', 'Fields', 'Also read by', 'Limit'],
      Object.entries(FIELDS).flatMap(([type, rows]) =>
        rows.map(([fields, readers, limit = ''], index) => [
          index === 0 ? code([type]) : '',
          code(fields.split(' ')),
          roleNames(readers) || 'Nobody else',
          limit,
        ]),
      ),
    ),
    events: table(
      ['Event', 'Also shown to', 'With these fields of `data`'],
      Object.entries<Partial<Record<LimitedRole, readonly string[]>>>(EVENTS).flatMap(([type, row]) => {
        const shownTo = LIMITED_ROLES.filter((role) => row[role]);
        return grouped(shownTo, (role) => code(row[role] ?? []) || NONE).map(([fields, roles], index) => [
          index === 0 ? code([type]) : '',
          roleNames(roles),
          fields,
        ]);
      }),
    ),
  };
}

function rootTable(kind: Declaration['kind'], title: string, type?: GraphQLObjectType | null): string {
  const order = ['ADMIN', 'OPERATOR', 'AUDITOR', ...LIMITED_ROLES];
  const fields = Object.values(type?.getFields() ?? {}).sort((a, b) => (a.name < b.name ? -1 : 1));
  const groups = grouped(fields, ({ name }) => {
    const roles: readonly string[] = declaredAs(kind, name).declaration.permission.roles;
    return roleNames(order.filter((role) => roles.includes(role)));
  });
  return table(
    ['Roles', title],
    groups
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([roles, members]) => [roles, code(members.map(({ name }) => name))]),
  );
}

function grouped<T>(items: readonly T[], keyOf: (item: T) => string): [string, T[]][] {
  return [...new Set(items.map(keyOf))].map((key) => [key, items.filter((item) => keyOf(item) === key)]);
}

function table(header: string[], rows: string[][]): string {
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
