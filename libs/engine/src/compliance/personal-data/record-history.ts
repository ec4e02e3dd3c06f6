// Where each change to the person's records is, and what the records say of them.
import type { LedgerEvent } from '@docket/events';
import { isJsonObject, nodeAt, startsWithPath, type Json, type Path } from '@docket/json';
import { isDistinctive, type Sighting } from '@docket/kernel';
import { isScalar } from './person-like';
import { Claims } from './own-details';

type Patch = NonNullable<Sighting['patch']>;

/** What one operation did to one record. Its value is read from the event again, unless the event lacks it. */
export interface EditPlace {
  record: number;
  /** Of the operation, in its patch. */
  index: number;
  edit: 'set' | 'removed' | 'moved' | 'copied' | 'checked';
  /** Within the record. */
  field: Path;
  /** Within the operation's value. */
  within?: Path;
  value?: Json;
}

export interface ChangePlace {
  edits: EditPlace[];
  /** The patch writes elsewhere too. */
  isWider: boolean;
}

export class RecordHistory {
  /** By the position of the event that holds the patch. */
  readonly changes = new Map<number, ChangePlace>();
  /** By record. */
  private readonly claims = new Map<number, Claims>();
  /** Those of whoever had a record's key before. */
  readonly formerClaims: Claims[] = [];
  /** By record: the position from which it is its present holder's, if it had another. */
  readonly takenOverAt = new Map<number, number>();
  readonly ids = new Set<string>();

  /** `isOthers` says of a proposal that it was made for someone else. */
  see(event: LedgerEvent, { patch, applied }: Sighting, isOthers: (position: number) => boolean): void {
    const edits = patch ? editsIn(patch) : [];
    if (patch && edits.length > 0)
      this.changes.set(event.position, { edits, isWider: patch.operations.some((each) => !isInside(each)) });
    if (!applied || isOthers(applied.position)) return;
    for (const { record, field, value } of editsIn(applied, true)) {
      if (value === undefined) continue;
      if (field.length === 0) this.noteWhole(record, value, applied.position);
      const claims = this.claims.get(record) ?? new Claims();
      this.claims.set(record, claims);
      claims.add(field, value);
    }
  }

  allClaims(): Claims {
    const all = new Claims();
    for (const { values, names } of this.claims.values()) {
      for (const [value, kind] of values)
        if ((all.values.get(value) ?? 'plain') === 'plain') all.values.set(value, kind);
      for (const name of names) all.names.add(name);
    }
    return all;
  }

  private noteWhole(record: number, value: Json, position: number): void {
    const [before, now] = [this.claims.get(record), new Claims()];
    now.add([], value);
    if (before && isAnother(before, now)) {
      this.formerClaims.push(before);
      this.claims.delete(record);
      this.takenOverAt.set(record, position);
    }
    const id = isJsonObject(value) ? value.id : undefined;
    if (isScalar(id) && isDistinctive(String(id))) this.ids.add(String(id));
  }
}

/** A key can be given to someone new. Then neither the name nor any way to reach them stays the same. */
function isAnother(before: Claims, now: Claims): boolean {
  const contactsIn = ({ values }: Claims): string[] =>
    [...values].flatMap(([value, kind]) => (kind === 'contact' && value.length > 6 ? value : []));
  const tells = (claims: Claims): boolean => claims.names.size + contactsIn(claims).length > 0;
  const hasSameName = now.names.size > 0 && [...now.names].every((name) => before.names.has(name));
  return (
    tells(before) && tells(now) && !hasSameName && !contactsIn(now).some((each) => before.values.has(each))
  );
}

function isInside({ atTarget, target }: Patch['operations'][number]): boolean {
  return atTarget.some(({ path }) => startsWithPath(target, path));
}

function editsIn({ operations }: Patch, withValues: boolean = false): EditPlace[] {
  return operations.flatMap(({ operation, target, atSource, atTarget, values }, index): EditPlace[] => {
    const placeOf = (tracks: typeof atTarget, path: Path, record?: number): Omit<EditPlace, 'edit'>[] => {
      const track = tracks.find(
        (each) => (record ?? each.record) === each.record && startsWithPath(path, each.path),
      );
      if (!track) return [];
      // A value that is not in the record yet goes by its own key.
      const depth = track.kind === 'part' ? track.path.length - 1 : track.path.length;
      return [{ record: track.record, index, field: path.slice(depth) }];
    };
    if (!operation) return placeOf(atTarget, target).map((place) => ({ ...place, edit: 'set' }));
    if (operation.op === 'remove')
      return placeOf(atTarget, target).map((place) => ({ ...place, edit: 'removed' }));
    if (operation.op === 'test' && withValues) return [];
    if ('from' in operation && values.length === 0) {
      const edit = operation.op === 'move' ? 'moved' : 'copied';
      return placeOf(atSource, operation.from).map((place) => ({ ...place, edit }));
    }
    // A move to the place that was named reaches the record twice: as that place, and as what was moved.
    const distinct = new Map(values.map((each) => [JSON.stringify([each.record, each.path]), each]));
    return [...distinct.values()].flatMap(({ record, path, value }) =>
      placeOf(atTarget, path, record).map((place) => ({
        ...place,
        edit: operation.op === 'test' ? 'checked' : 'set',
        ...('value' in operation && !withValues
          ? { within: path.slice(target.length) }
          : { value: value ?? undefined }),
      })),
    );
  });
}

/** The value that an edit wrote or checked. */
export function valueOfEdit({ index, within, value }: EditPlace, event: LedgerEvent): Json | undefined {
  if (!within) return value;
  if (event.type === 'TreeCreated') return nodeAt(event.content.value, within);
  return nodeAt(operationsOf(event)[index] ?? null, ['value', ...within]);
}

export function operationsOf({ content }: LedgerEvent): Json[] {
  const patch = content && 'patch' in content ? content.patch : undefined;
  return patch === undefined ? [] : Array.isArray(patch) ? patch : [patch];
}
