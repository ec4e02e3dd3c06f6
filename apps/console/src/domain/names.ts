// What a principal is called on the screen. People choose their own names, so one must never pass for another.

const NOT_PRINCIPALS = new Map([
  ['$kernel', 'Docket'],
  ['$server', 'Docket'],
  ['$workspace', 'The workspace'],
]);
const MAX_NAME_LENGTH = 60;

interface Named {
  id: string;
  name: string | null;
  email: string | null;
}

interface Directory {
  byId: Map<string, Named>;
  /** How many go by each name or address. */
  bearers: Map<string, number>;
}

const directories = new WeakMap<readonly Named[], Directory>();

export function isPerson(id: string): boolean {
  return /^person-[0-9a-f]{20}$/.test(id);
}

/** A name that another bears too gets the person's address, or else the start of their id. */
export function nameAmong(everyone: readonly Named[] | undefined, id: string, given?: string | null): string {
  if (id.startsWith('group:')) return `the group ${id.slice('group:'.length)}`;
  if (!isPerson(id)) return NOT_PRINCIPALS.get(id) ?? id;
  const directory = everyone && directoryOf(everyone);
  const { name, email } = directory?.byId.get(id) ?? { name: given, email: null };
  const shortId = id.slice('person-'.length).slice(0, 6);
  if (!name) return `Person ${shortId}`;
  const isShared = (text: string): boolean => (directory?.bearers.get(likenessOf(text)) ?? 0) > 1;
  const shown = name.length > MAX_NAME_LENGTH ? `${name.slice(0, MAX_NAME_LENGTH)}…` : name;
  if (!isShared(name)) return shown;
  return `${shown} (${email && !isShared(email) ? email : shortId})`;
}

function directoryOf(everyone: readonly Named[]): Directory {
  const known = directories.get(everyone);
  if (known) return known;
  const bearers = new Map([...NOT_PRINCIPALS.values()].map((name) => [likenessOf(name), 1]));
  for (const { id, name, email } of everyone) {
    for (const text of new Set([name ?? id, email ?? id].map(likenessOf)))
      bearers.set(text, (bearers.get(text) ?? 0) + 1);
  }
  const directory = { byId: new Map(everyone.map((each) => [each.id, each])), bearers };
  directories.set(everyone, directory);
  return directory;
}

/** The same for two names that a reader would take for one. */
function likenessOf(name: string): string {
  return name
    .slice(0, MAX_NAME_LENGTH)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s\p{Default_Ignorable_Code_Point}]/gu, '');
}
