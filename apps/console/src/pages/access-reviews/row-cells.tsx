import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useSession } from '../../session/session';
import { Badge, clip, count, plural, Prose, Time } from '../../ui';
import type { Party, Row } from './queries';
import { holderInWords, rightInWords } from './words';

const MEMBERS_AT_ONCE = 5;
const REASON_LENGTH = 160;

export function PartyName({ party }: { party: Party }): ReactNode {
  const { id } = party;
  const name = <bdi>{clip(holderInWords(party), 140)}</bdi>;
  return /^(\$|group:)/.test(id) ? name : <Link to={`/agents/${encodeURIComponent(id)}`}>{name}</Link>;
}

export function HolderCell({ row: { holder, owner, members, memberCount } }: { row: Row }): ReactNode {
  const unlisted = (memberCount ?? 0) - (members?.length ?? 0);
  const names = members?.map((member, index) => (
    <span key={member.id}>
      {index > 0 && ', '}
      <PartyName party={member} />
    </span>
  ));
  return (
    <div className="access-row-cell">
      <PartyName party={holder} />
      {owner && (
        <span className="muted small">
          Owned by <PartyName party={owner} />
        </span>
      )}
      {names && names.length <= MEMBERS_AT_ONCE && (
        <span className="muted small">{names.length > 0 ? names : 'No members'}</span>
      )}
      {names && names.length > MEMBERS_AT_ONCE && (
        <details className="muted small">
          <summary>{plural(memberCount ?? 0, 'member')}</summary>
          {names}
          {unlisted > 0 && ` and ${count(unlisted)} more`}
        </details>
      )}
    </div>
  );
}

export function AccessCell({ row, unusedDays }: { row: Row; unusedDays: number }): ReactNode {
  const { can } = useSession();
  const { id, grant, flags, lastUsedAt } = row;
  const words = {
    SELF_GRANTED: 'Self-granted',
    UNUSED: lastUsedAt || !grant ? `Unused for over ${plural(unusedDays, 'day')}` : 'Never used',
    PATH_VANISHED: 'Nothing is at this path',
  };
  return (
    <div className="access-row-cell">
      <span>
        {rightInWords(row)} {grant && <code>{clip(grant.resource, 300)}</code>}
        {grant?.when && (
          <>
            {' '}
            when <code>{clip(grant.when, 500)}</code>
          </>
        )}
      </span>
      {grant && (
        <span className="muted small">
          {can('investigate') ? (
            <Link to={`/permissions/grants/${grant.id}`}>Grant {grant.id}</Link>
          ) : (
            `Grant ${grant.id}`
          )}
          {grant.id !== id && `, which was ${id} before its node moved`}
          {grant.expiresAt && (
            <>
              , until <Time value={grant.expiresAt} />
            </>
          )}
        </span>
      )}
      {flags.length > 0 && (
        <span className="row tight">
          {flags.map((flag) => (
            <Badge key={flag} tone="warn">
              {words[flag]}
            </Badge>
          ))}
        </span>
      )}
    </div>
  );
}

export function GivenCell({ row: { reason, givenBy, givenAt } }: { row: Row }): ReactNode {
  return (
    <div className="access-row-cell">
      {reason ? (
        <Prose text={reason} limit={REASON_LENGTH} />
      ) : (
        <span className="muted">No reason on record</span>
      )}
      {givenAt && (
        <span className="muted small">
          {givenBy ? <PartyName party={givenBy} /> : 'The identity provider'}, <Time value={givenAt} />
        </span>
      )}
    </div>
  );
}

export function UseCell({ row: { lastUsedAt, useCaveat } }: { row: Row }): ReactNode {
  return (
    <div className="access-row-cell">
      <span>
        <span className="access-row-label">Last use: </span>
        {lastUsedAt ? <Time value={lastUsedAt} /> : useCaveat ? 'Not known' : 'Never'}
      </span>
      {useCaveat && <span className="muted small">{useCaveat}</span>}
    </div>
  );
}

interface VerdictCellProps {
  row: Row;
  isOpen: boolean;
  /** Whether the reader may decide rows at all. */
  isReviewing: boolean;
  children: ReactNode;
}

export function VerdictCell({ row, isOpen, isReviewing, children }: VerdictCellProps): ReactNode {
  const { status, decision, mayDecide, hasReviewer } = row;
  const badges = {
    UNDECIDED: !mayDecide && (
      <Badge tone={isOpen ? 'neutral' : 'warn'}>{isOpen ? 'Undecided' : 'Not reviewed'}</Badge>
    ),
    KEPT: <Badge tone="good">Kept</Badge>,
    TO_END: <Badge tone="bad">{isOpen ? 'Ends at closing' : 'Rejected, still held'}</Badge>,
    ENDED: <Badge tone="bad">Ended</Badge>,
    GONE: <Badge>Gone meanwhile</Badge>,
  };
  const obstacle = hasReviewer
    ? isReviewing && !mayDecide && 'Your own access: someone else decides.'
    : 'Every reviewer holds it, so none may decide.';
  return (
    <div className="access-row-cell">
      {badges[status]}
      {decision && (
        <span className="muted small">
          {status === 'GONE' ? 'Kept by' : 'By'} <PartyName party={decision.reviewer} />
          {decision.reason && (
            <>
              : <Prose text={decision.reason} limit={REASON_LENGTH} />
            </>
          )}
        </span>
      )}
      {status === 'UNDECIDED' && obstacle && <span className="muted small">{obstacle}</span>}
      {children}
    </div>
  );
}
