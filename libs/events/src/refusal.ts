export type RefusalCode =
  | 'UNAUTHENTICATED'
  | 'FORBIDDEN'
  | 'BAD_INPUT'
  | 'NOT_FOUND'
  | 'CONFLICT'
  | 'TOO_LARGE'
  | 'RATE_LIMITED'
  | 'UNAVAILABLE';

/** The keys and indexes that lead to a part of an input. */
export type Place = readonly (string | number)[];

/** What is wrong with one part of an input. */
export interface Issue {
  path: Place;
  /** Without the place. */
  message: string;
}

/** A request that was not carried out. Unlike a denial, it leaves no event. */
export class Refusal extends Error {
  /** The places that the message names, so that no client has to parse it. */
  readonly issues: readonly Issue[];
  /** The positions of the events that stand in the way. The engine tells the caller who recorded them, and when. */
  readonly changes: readonly number[];
  /** The caller's, if that is what stands in the way. */
  readonly ownStanding?: string;
  /** Set if change control stands in the way. The engine adds what to ask for. */
  readonly request?: { command?: string; arguments?: unknown };

  constructor(
    readonly code: RefusalCode,
    message: string,
    options?: ErrorOptions & Partial<Pick<Refusal, 'issues' | 'changes' | 'ownStanding' | 'request'>>,
  ) {
    super(message, options);
    this.issues = options?.issues ?? [];
    this.changes = options?.changes ?? [];
    this.ownStanding = options?.ownStanding;
    this.request = options?.request;
  }

  /** The same refusal, for an input that is itself a part of a larger one. */
  within(place: Place): Refusal {
    const issues = this.issues.length > 0 ? this.issues : [{ path: [], message: this.message }];
    return new Refusal(this.code, `${formatPlace(place)}: ${this.message}`, {
      issues: issues.map(({ path, message }) => ({ path: [...place, ...path], message })),
      request: this.request,
    });
  }
}

export function badInputAt(place: Place, problem: string): Refusal {
  return new Refusal('BAD_INPUT', problem).within(place);
}

/** For a message that is a whole sentence, and so needs no place put before it. */
export function refusalAbout(field: string, code: RefusalCode, message: string): Refusal {
  return new Refusal(code, message, { issues: [{ path: [field], message }] });
}

/** Runs `work`, and gives any refusal the place that it concerns. A string is the name of one field. */
export function refusingAt<T>(place: string | Place, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof Refusal ? error.within(typeof place === 'string' ? [place] : place) : error;
  }
}

/** A place in a document, as people write it: `grants[2].access`. */
export function formatPlace(path: readonly PropertyKey[]): string {
  return path
    .map((key, index) => {
      if (typeof key === 'number') return `[${key}]`;
      const name = String(key);
      return /^[\w-]+$/.test(name) ? `${index === 0 ? '' : '.'}${name}` : `[${JSON.stringify(name)}]`;
    })
    .join('');
}
