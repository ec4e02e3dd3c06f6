import { graphql, type Schema } from '../../api/graphql';
import { dialog, type Dialog } from '../../forms/dialog';
import { clip, plural } from '../../ui';
import type { Row } from './queries';
import { holderInWords, rightInWords } from './words';

const DECIDE = graphql(`
  mutation DecideAccess($review: ID!, $rows: [ID!]!, $verdict: AccessVerdict!, $reason: String!, $version: Position) {
    decideAccess(review: $review, rows: $rows, verdict: $verdict, reason: $reason, expectedVersion: $version) { id }
  }
`);

interface Verdict {
  review: string;
  /** The review's, when the rows were read. */
  version: number;
  verdict: Schema<'AccessVerdict'>;
  rows: Row[];
  me: string;
  onDone: () => void;
}

export function rowName({ grant, role, holder }: Row): string {
  return grant ? `grant ${grant.id}` : `the role ${role?.toLowerCase()} of ${clip(holder.name, 140)}`;
}

export function verdictDialog({ review, version, verdict, rows, me, onDone }: Verdict): Dialog {
  const isEnd = verdict === 'END';
  const what = rows.length === 1 && rows[0] ? rowName(rows[0]) : plural(rows.length, 'row');
  return dialog({
    id: `${verdict} in access review ${review}`,
    title: `${isEnd ? 'End' : 'Keep'} ${what}?`,
    description: (
      <div className="stack">
        <p>
          {isEnd
            ? 'This access ends when the review closes.'
            : 'You confirm that this access is still needed.'}
        </p>
        <ul className="access-notes">
          {rows.map((row) => (
            <li key={row.id}>
              <bdi>{clip(holderInWords(row.holder), 140)}</bdi> {rightInWords(row).toLowerCase()}
              {row.grant && (
                <>
                  {' '}
                  <code>{clip(row.grant.resource, 300)}</code>
                </>
              )}
              . <strong>{warningsOn(row, isEnd, me)}</strong>
            </li>
          ))}
        </ul>
      </div>
    ),
    quotesContent: true,
    confirm: isEnd ? 'End at closing' : 'Keep',
    danger: isEnd,
    size: 'lg',
    submit: ({ reason }, send) =>
      send(DECIDE, { review, rows: rows.map(({ id }) => id), verdict, reason, version }),
    onDone,
  });
}

function warningsOn({ ifEnded, decision }: Row, isEnd: boolean, me: string): string {
  const overruled =
    decision &&
    decision.reviewer.id !== me &&
    `${clip(decision.reviewer.name, 140)} has ${decision.verdict === 'KEEP' ? 'kept' : 'rejected'} it, and your verdict replaces theirs.`;
  return [isEnd && ifEnded, overruled].filter(Boolean).join(' ');
}
