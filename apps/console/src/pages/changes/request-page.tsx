import { Alert } from '@mantine/core';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { useApi } from '../../api/hooks';
import { Who } from '../../domain/who';
import { useSession } from '../../session/session';
import { Badge, Card, clip, Columns, Empty, Loaded, Page, plural, Prose, Snippet, Time } from '../../ui';
import { Effects } from './effects';
import { REQUEST, type Request, type Voice } from './request-query';
import { RequestStatus } from './status';
import { RecordedSteps, Steps } from './steps';
import { VerdictButtons } from './verdicts';

const BACK = { to: '/changes', label: 'Changes' };

export function RequestPage(): ReactNode {
  const { id = '' } = useParams();
  const query = useApi(REQUEST, { id });
  const request = query.data?.changeRequest;
  return (
    <Page
      title={`Change ${clip(id, 20)}`}
      back={BACK}
      badges={request && <RequestStatus status={request.status} stale={request.stale} />}
      description={request && <Standing request={request} />}
      actions={request && <VerdictButtons request={request} />}
    >
      <Loaded query={query}>
        {() =>
          request ? <Details key={id} request={request} /> : <Empty title="There is no such request" />
        }
      </Loaded>
    </Page>
  );
}

function Standing({ request }: { request: Request }): ReactNode {
  const { status, stale, approvalsNeeded, expiresAt, decidedAt } = request;
  const when = <Time value={decidedAt ?? expiresAt} />;
  if (stale) return 'Nothing has changed, and it can no longer be applied.';
  return {
    PENDING: (
      <>
        Nothing has changed yet. It needs {plural(approvalsNeeded, 'more approval')} by {when}.
      </>
    ),
    APPLIED: <>It was approved and applied on {when}.</>,
    REJECTED: <>It was turned down on {when}, and changed nothing.</>,
    EXPIRED: <>Nobody had decided it by {when}, so it changed nothing.</>,
  }[status];
}

function Details({ request }: { request: Request }): ReactNode {
  const { id, status, stale, cannotApprove, newKeys, requested, webhookSecret, changes } = request;
  const { me, can } = useSession();
  const isWaiting = status === 'PENDING';
  return (
    <>
      {stale ? (
        <Alert color="yellow" role="note">
          <Prose text={stale} />
        </Alert>
      ) : (
        cannotApprove && (
          <Alert
            color="blue"
            role="note"
            title={requested.by === me.id ? 'Your request is filed' : 'You cannot approve this'}
          >
            <Prose text={can('operate') ? cannotApprove : 'Only an admin or an operator can.'} />
          </Alert>
        )
      )}
      <Columns layout="wide-narrow">
        <div className="stack">
          <Card
            title={
              isWaiting ? 'What it would do' : status === 'APPLIED' ? 'What it did' : 'What was asked for'
            }
          >
            <Steps request={request} />
            {changes.length > 0 && request.command !== 'erase' && <RecordedSteps id={id} />}
          </Card>
          {isWaiting && !stale && <Effects request={request} />}
        </div>
        <div className="stack">
          <People request={request} />
          {newKeys.length > 0 && (
            <Card title={newKeys.length === 1 ? 'A new key' : `${plural(newKeys.length, 'new key')}`}>
              <p>
                <Who id={requested.by} name={requested.name} /> {isWaiting ? 'holds' : 'was given'} the new
                key of <Prose text={newKeys.join(', ')} />
                {isWaiting && ', and can act under that name once this is applied'}
                {!isWaiting && status !== 'APPLIED' && ', which never worked'}.
              </p>
            </Card>
          )}
          {webhookSecret && (
            <Card title="The webhook's secret" description="Only you are shown it.">
              <Snippet text={webhookSecret} label="the secret" />
            </Card>
          )}
        </div>
      </Columns>
    </>
  );
}

function People({ request }: { request: Request }): ReactNode {
  const { status, people, requested, approvals, rejection } = request;
  const isCounted = status === 'PENDING' || status === 'APPLIED';
  const agreed = [requested, ...approvals].filter(({ counts }) => counts).length;
  return (
    <Card title="People" description={isCounted && `${agreed} of the ${people} that it needs have agreed.`}>
      <ul className="change-voices">
        <Said did="asked" voice={requested} isCounted={isCounted} />
        {approvals.map((voice) => (
          <Said key={voice.position} did="approved" voice={voice} isCounted={isCounted} />
        ))}
        {rejection && (
          <Said did={rejection.by === requested.by ? 'withdrew it' : 'rejected it'} voice={rejection} />
        )}
      </ul>
    </Card>
  );
}

function Said({ did, voice, isCounted }: { did: string; voice: Voice; isCounted?: boolean }): ReactNode {
  const { by, name, at, reason, counts } = voice;
  return (
    <li>
      <div>
        <Who id={by} name={name} /> {did} {isCounted && !counts && <Badge tone="warn">Does not count</Badge>}
      </div>
      <div className="muted small">
        <Time value={at} />
      </div>
      {reason === null ? (
        <em className="muted">Retention has dropped the reason.</em>
      ) : (
        <Prose text={reason} />
      )}
    </li>
  );
}
