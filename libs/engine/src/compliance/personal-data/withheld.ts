import type { Withheld, WithheldAs } from '@docket/contract';

const MAX_POSITIONS = 100;
const MAX_DOUBTFUL = 50;
const MAX_DOUBTFUL_LENGTH = 120;

const EXPLANATIONS: Record<WithheldAs, string> = {
  OTHER_PERSON: 'About another person',
  STAFF: 'Says who a member of staff is',
  UNSURE: "Not known to be this person's",
  NAMESAKE: "Only the name matched, and it may be a namesake's",
  SHARED: 'The session or the record was also used for someone else',
  INTERNAL: "A password, or what a rule read, which may be anyone's",
};

/** Counts what is left out, and where, so that an auditor can look. */
export class Withholdings {
  /** The event that is being read. */
  position: number | undefined;
  readonly doubtful = new Set<string>();
  /** Of the details that are or may be another person's. */
  ofOthers = 0;
  private readonly causes = new Map<WithheldAs, { count: number; positions: Set<number> }>();

  note(cause: WithheldAs, value?: string): void {
    const found = this.causes.get(cause) ?? { count: 0, positions: new Set<number>() };
    this.causes.set(cause, found);
    found.count++;
    if (cause === 'OTHER_PERSON' || cause === 'UNSURE') this.ofOthers++;
    if (this.position !== undefined && found.positions.size < MAX_POSITIONS)
      found.positions.add(this.position);
    if (cause === 'UNSURE' && value !== undefined) this.doubt(value);
  }

  doubt(value: string): void {
    if (this.doubtful.size < MAX_DOUBTFUL && value.length <= MAX_DOUBTFUL_LENGTH) this.doubtful.add(value);
  }

  list(): Withheld[] {
    return (Object.keys(EXPLANATIONS) as WithheldAs[]).flatMap((cause) => {
      const { count = 0, positions = [] } = this.causes.get(cause) ?? {};
      const sorted = [...positions].sort((a, b) => a - b);
      return count === 0 ? [] : { cause, explanation: EXPLANATIONS[cause], count, positions: sorted };
    });
  }
}
