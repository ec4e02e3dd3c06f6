import type { AccessRowKind, AccessVerdict, DataOf, Role } from '@docket/events';

export interface RowVerdict {
  readonly verdict: AccessVerdict;
  readonly reviewer: string;
  readonly position: number;
}

interface Row {
  readonly id: string;
  /** A principal, or `group:NAME`. */
  readonly holder: string;
  readonly decision?: RowVerdict;
}

export interface GrantRow extends Row {
  readonly kind: Exclude<AccessRowKind, 'ROLE'>;
  readonly givenBy: string;
  /** The grant that was listed, or the last that a move has issued in its place. */
  readonly grant: number;
}

export interface RoleRow extends Row {
  readonly kind: 'ROLE';
  readonly role: Role;
}

export type AccessRow = GrantRow | RoleRow;

export type AccessScope = Pick<DataOf<'AccessReviewStarted'>, 'holders' | 'resource' | 'kinds'>;

interface StoredReview {
  readonly id: number;
  readonly scope: AccessScope;
  readonly version: number;
  readonly rows: readonly AccessRow[];
}

export function roleRowId({ principal, role }: { principal: string; role: Role }): string {
  return `${principal}/${role}`;
}

export class OpenAccessReview {
  readonly id: number;
  readonly scope: AccessScope;
  /** The position of its last verdict, or of its start. */
  version: number;
  private readonly rowsById = new Map<string, AccessRow>();
  private readonly rowIdByMovedGrant = new Map<number, string>();

  constructor({ id, scope, version, rows }: StoredReview) {
    this.id = id;
    this.scope = scope;
    this.version = version;
    for (const row of rows) this.put(row);
  }

  get size(): number {
    return this.rowsById.size;
  }

  /** In the order in which they were listed. */
  rows(): AccessRow[] {
    return [...this.rowsById.values()];
  }

  row(id: string): AccessRow | undefined {
    return this.rowsById.get(id);
  }

  rowOfGrant(grant: number): GrantRow | undefined {
    return this.row(this.rowIdByMovedGrant.get(grant) ?? String(grant)) as GrantRow | undefined;
  }

  put(row: AccessRow): void {
    const former = this.rowsById.get(row.id);
    if (former && former.kind !== 'ROLE') this.rowIdByMovedGrant.delete(former.grant);
    this.rowsById.set(row.id, row);
    if (row.kind !== 'ROLE' && String(row.grant) !== row.id) this.rowIdByMovedGrant.set(row.grant, row.id);
  }
}

/** The reviews that are open. One that has ended is read from the ledger. */
export class AccessReviewBook {
  private readonly byId = new Map<number, OpenAccessReview>();

  constructor(reviews: Iterable<StoredReview> = []) {
    for (const review of reviews) this.add(review);
  }

  all(): StoredReview[] {
    return this.open().map((review) => {
      const { id, scope, version } = review;
      return { id, scope, version, rows: review.rows() };
    });
  }

  open(): OpenAccessReview[] {
    return [...this.byId.values()];
  }

  get(id: number): OpenAccessReview | undefined {
    return this.byId.get(id);
  }

  add(review: StoredReview): void {
    this.byId.set(review.id, new OpenAccessReview(review));
  }

  remove(id: number): void {
    this.byId.delete(id);
  }
}
