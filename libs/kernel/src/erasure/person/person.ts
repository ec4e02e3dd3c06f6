import type { Json } from '@docket/json';
import type { Spellings } from '../spellings';
import type { Origins } from './followed-tree';
import type { GivenPerson, TreePlace } from './given-person';

/** What it takes to tell, in one reading of the ledger, which events and places are a person's. */
export interface Whereabouts {
  given: GivenPerson;
  /** The ids under which agents act for the person: those given, and those among `marks` that name them. */
  onBehalfOf: ReadonlySet<string>;
  /** By `sessionKey`. */
  sessions: ReadonlySet<string>;
  /** The indexes of the records whose path leads through an array. */
  indexed: ReadonlySet<number>;
  /** By tree. */
  origins: ReadonlyMap<string, Origins>;
}

export interface FoundRecord extends TreePlace {
  resource: string;
  /** Whether anything ever stood there. */
  isFound: boolean;
  /** Where it stands now. It may have been moved or removed. */
  places: TreePlace[];
}

/** What the first `size` events say of a person. */
export interface Person extends Whereabouts {
  size: number;
  texts: readonly string[];
  records: FoundRecord[];
  /** How many sessions, and how many proposals, are on behalf of each id. */
  activity: ReadonlyMap<string, { sessions: number; proposals: number }>;
  /** The events that hold a patch of the person's, or to their records, which took effect. */
  applied: ReadonlySet<number>;
  /** The distinctive values of the records that no one else's record holds. They are the person's anywhere. */
  marks: string[];
  /** Those that someone else's holds too, each with the first such place. */
  sharedMarks: { value: string; place: TreePlace }[];
  /** The other records that hold one of the person's ids, as resources. */
  related: string[];
  relatedCount: number;
  /** Ids under which agents act, and which stand in the records, but may be someone else's. */
  doubtfulIds: string[];
  /** Finds the texts and the marks. */
  inTrees: Spellings;
  /** Finds those, and distinctive ids. */
  spellings: Spellings;
  values: KnownValues;
}

/** All that the records ever held. */
export interface KnownValues {
  has(value: Json): boolean;
  /** Whether it stood under that key. */
  hasField(key: string, value: Json): boolean;
  /** Whether a record that is not the person's holds it now. */
  isShared(value: Json): boolean;
  /** Whether most records beside them have such a key, so that it says nothing of the person. */
  isFieldName(key: string): boolean;
  /** Whether a record's own key repeats a word of its values, such as a name. */
  isTelling(key: string): boolean;
  /** Whether it is the key of one of the records, at any of its places. */
  isRecordKey(key: string): boolean;
}
