import type { ReactNode } from 'react';
import { graphql, type ResultOf } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import type { PrincipalRow } from '../../api/principals';
import { Who } from '../../domain/who';
import { useSession } from '../../session/session';
import { Badge, Card, Facts, plural, Time } from '../../ui';
import type { Principal } from './actions';
import { KeyButtons } from './keys';

const USE = graphql(
  `query UseOfKey($id: ID!) { clock { ledgerTime } principal(id: $id) { id use { lastAt keyLastAt previousKeyLastAt knownSince } } }`,
);

/** A read is no event, so nothing tells the page of it. */
export const USE_REFRESH_MS = 10_000;

type Use = NonNullable<ResultOf<typeof USE>['principal']>['use'];

const STATUSES = { EXPIRING: 'Key expires soon', EXPIRED: 'Key expired', DISABLED: 'Key disabled' };

export function KeyBadges({
  of,
}: {
  of: Pick<PrincipalRow, 'keyStatus' | 'keyExposedAt' | 'ownStanding'>;
}): ReactNode {
  const { keyStatus, keyExposedAt, ownStanding } = of;
  const isShown =
    keyStatus && keyStatus !== 'WORKING' && (ownStanding !== 'REVOKED' || keyStatus === 'DISABLED');
  return (
    <>
      {keyExposedAt && <Badge tone="warn">Key exposed</Badge>}{' '}
      {isShown && <Badge tone="warn">{STATUSES[keyStatus]}</Badge>}
    </>
  );
}

export function Owner({
  of,
}: {
  of: Pick<PrincipalRow, 'owner' | 'ownerName' | 'ownerStanding'>;
}): ReactNode {
  if (!of.owner) return <span className="muted">Nobody</span>;
  return (
    <>
      <Who id={of.owner} name={of.ownerName} />{' '}
      {of.ownerStanding === 'REVOKED' && <Badge tone="warn">Owner revoked</Badge>}
    </>
  );
}

export function ageOf(time: string, now: string): string {
  const days = Math.floor((Date.parse(now) - Date.parse(time)) / 86_400_000);
  return days < 1 ? 'Under a day' : plural(days, 'day');
}

export function LastUse({ use, issuedAt }: { use: Use; issuedAt: string }): ReactNode {
  if (!use) return null;
  if (use.keyLastAt) return <Time value={use.keyLastAt} />;
  if (use.knownSince <= issuedAt) return 'Never';
  return (
    <>
      Not since <Time value={use.knownSince} />
    </>
  );
}

export function KeyCard({ principal }: { principal: Principal }): ReactNode {
  const { id, keyStatus, keyIssuedAt, keyExpiresAt, keyExposedAt, keyDisabledAt, previousKeyWorksUntil } =
    principal;
  const { can } = useSession();
  const { data } = useApi(USE, { id }, { enabled: can('investigate'), everyMs: USE_REFRESH_MS });
  const use = data?.principal?.use ?? null;
  if (!keyIssuedAt) {
    return (
      use?.lastAt && (
        <Card title="Sign-in">
          <Facts items={{ 'Last used': <Time value={use.lastAt} /> }} />
        </Card>
      )
    );
  }
  const oldUse =
    use?.previousKeyLastAt && use.previousKeyLastAt > keyIssuedAt ? use.previousKeyLastAt : undefined;
  return (
    <Card title="Key">
      <Facts
        items={{
          Issued: <Time value={keyIssuedAt} />,
          Age: data && ageOf(keyIssuedAt, data.clock.ledgerTime),
          'Last used': use && <LastUse use={use} issuedAt={keyIssuedAt} />,
          [keyStatus === 'EXPIRED' ? 'Expired' : 'Expires']: keyExpiresAt ? (
            <Time value={keyExpiresAt} />
          ) : (
            'Never'
          ),
          Disabled: keyDisabledAt && <Time value={keyDisabledAt} />,
          Exposed: keyExposedAt && (
            <>
              <Time value={keyExposedAt} />. Replace it.
            </>
          ),
          'Old key': previousKeyWorksUntil && (
            <>
              Works until <Time value={previousKeyWorksUntil} />
            </>
          ),
          'Old key used':
            previousKeyWorksUntil && use && (oldUse ? <Time value={oldUse} /> : 'Not since it was replaced'),
        }}
      />
      {can('administer') && (
        <div className="row">
          <KeyButtons principal={principal} />
        </div>
      )}
    </Card>
  );
}
