import { Modal } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql, type ResultOf } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { fieldOf, textIn } from '../../domain/event-fields';
import { clip, DataTable, Empty, Loaded, Pager, Prose, Time, usePaging } from '../../ui';
import type { Figure } from './report';

const EVENTS = graphql(`
  query FigureEvents($report: ID!, $figure: String!, $after: String) {
    figureEvents(report: $report, figure: $figure, first: 20, after: $after) {
      nodes { position time type data sentence reason }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

export function FigureEvents({
  report,
  figure,
  onClose,
}: {
  report: string;
  figure: Figure;
  onClose: () => void;
}): ReactNode {
  const paging = usePaging('events', figure.key);
  const query = useApi(EVENTS, { report, figure: figure.key, after: paging.after }, { live: false });
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  const close = (): void => {
    onClose();
    setTimeout(() => opener?.focus());
  };
  return (
    <Modal
      opened
      size={900}
      title={`${clip(figure.label)}: ${figure.text}`}
      returnFocus={false}
      onClose={close}
    >
      <p className="muted">The recorded events that this figure rests on, oldest first.</p>
      <Loaded query={query}>
        {({ figureEvents: { nodes, pageInfo } }) => (
          <>
            <DataTable
              label="Events behind the figure"
              rows={nodes}
              rowKey={({ position }) => position}
              empty={<Empty title="No event stands behind it" />}
              columns={[
                {
                  header: 'Event',
                  secondary: true,
                  cell: ({ position }) => <span className="muted">{position}</span>,
                },
                { header: 'What happened', cell: (event) => <Happened event={event} /> },
                { header: 'When', cell: ({ time }) => <Time value={time} /> },
              ]}
            />
            <Pager paging={paging} pageInfo={pageInfo} />
          </>
        )}
      </Loaded>
    </Modal>
  );
}

type Event = ResultOf<typeof EVENTS>['figureEvents']['nodes'][number];

function Happened({ event }: { event: Event }): ReactNode {
  const [page, sentence] = [pageOf(event), clip(event.sentence, 400)];
  return (
    <>
      <div className="prose">{page ? <Link to={page}>{sentence}</Link> : sentence}</div>
      {event.reason && (
        <div className="muted small">
          <Prose text={event.reason} limit={200} />
        </div>
      )}
    </>
  );
}

/** The page that says more of an event, if there is one. */
function pageOf({ type, position, data }: Event): string | undefined {
  const idOf = (field: string, ...types: string[]): unknown =>
    types.includes(type) ? position : fieldOf(data, field);
  const proposal = idOf('proposal', 'ProposalSubmitted');
  if (typeof proposal === 'number') return `/decisions/${proposal}`;
  const incident = idOf('incident', 'IncidentOpened', 'IncidentRaised');
  if (typeof incident === 'number') return `/incidents/${incident}?step=${position}`;
  const grant = idOf('grant', 'GrantIssued');
  if (typeof grant === 'number') return `/permissions/grants/${grant}`;
  if (type === 'PolicySet') return '/permissions/policy';
  if (type.startsWith('Study')) return '/restarts';
  const party = textIn(data, 'subject') ?? textIn(data, 'principal') ?? textIn(data, 'agent');
  return party && !party.startsWith('$') ? `/agents/${encodeURIComponent(party)}` : undefined;
}
