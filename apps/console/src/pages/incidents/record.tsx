import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { ActivityCard } from '../../domain/activity';
import { Who } from '../../domain/who';
import { DialogButton, type Dialog } from '../../forms/dialog';
import { Card, Columns, Facts, Prose, Time } from '../../ui';
import { Deadline } from './deadline';
import type { Incident } from './incident-query';
import { KeptWhatIfs } from './kept-what-ifs';
import {
  closeDialog,
  holdDialog,
  noteDialog,
  releaseDialog,
  reopenDialog,
  scopeDialog,
} from './record-dialogs';

export function IncidentRecord({ incident }: { incident: Incident }): ReactNode {
  const { summary, resolution, closedAt, notes, scope, legalHold, holdsWorkspace } = incident;
  const button = (label: string, describe: (incident: Incident) => Dialog): ReactNode => (
    <DialogButton size="xs" dialog={() => describe(incident)}>
      {label}
    </DialogButton>
  );
  const isOpen = incident.status === 'OPEN';
  const listed = (names: string[]): ReactNode => names.length > 0 && <Prose text={names.join(', ')} />;
  return (
    <Columns layout="wide-narrow">
      <div className="stack">
        <Card
          title="What happened"
          actions={isOpen ? button('Close incident', closeDialog) : button('Reopen', reopenDialog)}
        >
          {summary ? (
            <p>
              <Prose text={summary} />
            </p>
          ) : (
            <p className="muted">No summary was given.</p>
          )}
          {closedAt && (
            <Facts
              items={{
                Closed: <Time value={closedAt} />,
                Resolution: resolution && <Prose text={resolution} />,
              }}
            />
          )}
        </Card>
        <KeptWhatIfs incident={incident} />
        <Card title="Notes" actions={button('Add a note', noteDialog)}>
          {notes.length === 0 && <p className="muted">None yet.</p>}
          {notes.map(({ position, time, author, text }) => (
            <figure key={position} className="quote">
              <figcaption className="muted small">
                <Who id={author} /> on <Time value={time} />
              </figcaption>
              <Prose text={text || 'The text is no longer kept.'} />
            </figure>
          ))}
        </Card>
        <Card
          title="Scope"
          description="What its timeline takes in."
          actions={isOpen && button('Change scope', scopeDialog)}
        >
          <Facts
            items={{
              Decisions: scope.proposals.length > 0 && (
                <span className="row">
                  {scope.proposals.map((id) => (
                    <Link key={id} to={`/decisions/${id}`}>
                      {id}
                    </Link>
                  ))}
                </span>
              ),
              Sessions: scope.sessions.length > 0 && (
                <span className="row">
                  {scope.sessions.map((position) => (
                    <Link key={position} to={`/sessions/${position}`}>
                      The one from event {position}
                    </Link>
                  ))}
                </span>
              ),
              Agents: listed(scope.agents),
              Trees: listed(scope.trees),
              Tools: listed(scope.tools),
              From: scope.since && <Time value={scope.since} />,
              Until: scope.until && <Time value={scope.until} />,
            }}
          />
        </Card>
        <ActivityCard subject={`incident:${incident.id}`} />
      </div>
      <div className="stack">
        <Deadline incident={incident} />
        <Card
          title="Legal hold"
          actions={legalHold ? button('Release hold', releaseDialog) : button('Place hold', holdDialog)}
        >
          <p className="muted">
            {holdsWorkspace
              ? 'Release 0.1.0 placed this hold, so nothing in the workspace can be erased or dropped while it stands.'
              : legalHold
                ? 'The events of this incident and their sessions cannot be erased or dropped while this hold stands. Narrowing the scope frees none of them.'
                : 'This incident has none. A hold keeps its events and their sessions from erasure and retention.'}
          </p>
        </Card>
      </div>
    </Columns>
  );
}
