import { Modal } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { Who } from '../../domain/who';
import { clip, DataTable, Empty, JsonValue, Loaded, Pager, Time, usePaging, words } from '../../ui';
import type { Figure } from './report';

const EVENTS = graphql(`
  query FigureEvents($report: ID!, $figure: String!, $after: String) {
    figureEvents(report: $report, figure: $figure, first: 20, after: $after) {
      nodes { position time type actor data }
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
      <p className="muted">
        The events behind <code>{clip(figure.key)}</code>.
      </p>
      <Loaded query={query}>
        {({ figureEvents: { nodes, pageInfo } }) => (
          <>
            <DataTable
              label="Events behind the figure"
              rows={nodes}
              rowKey={({ position }) => position}
              empty={<Empty title="No event stands behind it" />}
              columns={[
                { header: 'Event', cell: ({ position }) => position },
                {
                  header: 'What',
                  cell: ({ type, actor, position, data }) => {
                    const decision =
                      type === 'ProposalSubmitted' ? position : (data as { proposal?: number }).proposal;
                    return (
                      <>
                        {decision === undefined ? (
                          words(type)
                        ) : (
                          <Link to={`/decisions/${decision}`}>{words(type)}</Link>
                        )}
                        <div className="muted small">
                          by <Who id={actor} />
                        </div>
                      </>
                    );
                  },
                },
                { header: 'When', cell: ({ time }) => <Time value={time} /> },
                {
                  header: 'Data',
                  secondary: true,
                  width: '34%',
                  cell: ({ data }) => <JsonValue value={data} rows={0} />,
                },
              ]}
            />
            <Pager paging={paging} pageInfo={pageInfo} />
          </>
        )}
      </Loaded>
    </Modal>
  );
}
