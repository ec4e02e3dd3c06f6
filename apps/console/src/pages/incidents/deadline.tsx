import type { ReactNode } from 'react';
import { Who } from '../../domain/who';
import { DialogButton } from '../../forms/dialog';
import { Badge, Card, clip, Facts, Prose, Status, Time } from '../../ui';
import {
  assessDialog,
  correctDialog,
  notifyDialog,
  RECIPIENTS,
  ROLES,
  SERIOUSNESS,
  withdrawDialog,
  type Notification,
} from './deadline-dialogs';
import type { Incident } from './incident-query';

const ANSWERS: Record<Incident['notificationStatus'], string> = {
  NOT_ASSESSED: 'Nobody has said yet how serious this is, so it has no deadline.',
  NOT_REQUIRED: 'It is not serious, so no authority needs to be told.',
  DUE: 'An authority has yet to be told.',
  OVERDUE: 'The deadline has passed, and no authority has been told.',
  IN_TIME: 'An authority was told by the deadline.',
  LATE: 'An authority was told after the deadline.',
};

const OWED: Record<Incident['owedNotifications'][number], string> = {
  COMPLETE_REPORT: 'The last report to an authority was incomplete, so a complete one must follow.',
  PROVIDER: "The system's provider has not been told. If you are the provider, say so in the assessment.",
};

export function Deadline({ incident }: { incident: Incident }): ReactNode {
  const { notificationStatus, notifications, seriousness, awareAt, dueAt, role } = incident;
  return (
    <Card
      title="Notifying the authority"
      description="Docket keeps the deadline and the record. It sends nothing."
    >
      <p>
        <Status value={notificationStatus} /> {ANSWERS[notificationStatus]}
      </p>
      {incident.owedNotifications.map((owed) => (
        <p key={owed}>
          <Badge tone="warn">Owed</Badge> {OWED[owed]}
        </p>
      ))}
      {seriousness && (
        <Facts
          items={{
            Seriousness: SERIOUSNESS[seriousness],
            'Your role': role && ROLES[role],
            'Aware since': awareAt && <Time value={awareAt} />,
            Deadline: dueAt && <Time value={dueAt} />,
          }}
        />
      )}
      {notifications.map((notification) => (
        <Told key={notification.position} incident={incident} notification={notification} />
      ))}
      <div className="row">
        {incident.status === 'OPEN' && (
          <DialogButton size="xs" dialog={() => assessDialog(incident)}>
            Assess
          </DialogButton>
        )}
        <DialogButton size="xs" dialog={() => notifyDialog(incident)}>
          Record a notification
        </DialogButton>
      </div>
    </Card>
  );
}

function Told({ incident, notification }: { incident: Incident; notification: Notification }): ReactNode {
  const { name, recipient, notifiedAt, complete, reference, recordedBy, recordedAt, corrections, withdrawn } =
    notification;
  return (
    <div className="quote stack tight" role="group" aria-label={`Notification to ${clip(name)}`}>
      <div>
        <strong className="prose">
          <bdi>{clip(name)}</bdi>
        </strong>{' '}
        {withdrawn ? (
          <Badge tone="bad">Withdrawn</Badge>
        ) : (
          corrections.length > 0 && <Badge tone="info">Corrected</Badge>
        )}
        <div>
          {RECIPIENTS[recipient]}, told on <Time value={notifiedAt} />
          {!complete && ', in a first, incomplete report'}.
          {reference && (
            <>
              {' '}
              Case number <bdi className="prose">{clip(reference)}</bdi>.
            </>
          )}
        </div>
      </div>
      <div className="muted small">
        Recorded by <Who id={recordedBy} /> on <Time value={recordedAt} />.
      </div>
      {corrections.map(({ position, time, by, byName, change, reason }) => (
        <div key={position} className="muted small">
          <Prose text={change} />, by <Who id={by} name={byName} /> on <Time value={time} />: “
          <Prose text={reason} />”
        </div>
      ))}
      {!withdrawn && (
        <div className="row">
          <DialogButton size="compact-xs" dialog={() => correctDialog(incident, notification)}>
            Correct
          </DialogButton>
          <DialogButton size="compact-xs" dialog={() => withdrawDialog(incident, notification)}>
            Withdraw
          </DialogButton>
        </div>
      )}
    </div>
  );
}
