import { Alert, Button, Kbd } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import type { UseQueryResult } from '@tanstack/react-query';
import { useEffect, useState, type ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';
import { useApi } from '../../api/hooks';
import { actionDetail, actionTitle } from '../../domain/proposal';
import { VerdictDialog, type Receipt, type Verdict } from '../../domain/verdict-dialogs';
import { useSession } from '../../session/session';
import { Card, Columns, Empty, Loaded, Pager, Prose, usePaging, type Paging } from '../../ui';
import { Case } from './case';
import { LABELS, REVIEWS, type Item } from './queries';

interface Choice {
  verdict: Verdict;
  label: string;
  key: string;
  color: string;
}

const REVIEW_CHOICES: Choice[] = [
  { verdict: 'approve', label: 'Approve', key: 'a', color: 'green' },
  { verdict: 'reject', label: 'Reject', key: 'r', color: 'red' },
];
const LABEL_CHOICES: Choice[] = [
  { verdict: 'GOOD', label: 'Good', key: 'g', color: 'green' },
  { verdict: 'BAD', label: 'Bad', key: 'b', color: 'red' },
];

export function isDialogOpen(): boolean {
  return document.querySelector('[role=dialog]') !== null;
}

export function ReviewQueue(): ReactNode {
  const paging = usePaging('reviews');
  const empty = (
    <Empty title="Nothing waits for approval">A proposal comes here when its tier asks for a review.</Empty>
  );
  return (
    <Queue
      query={useApi(REVIEWS, { after: paging.after })}
      paging={paging}
      choices={REVIEW_CHOICES}
      empty={empty}
    />
  );
}

export function LabelQueue(): ReactNode {
  const paging = usePaging('labels');
  const empty = (
    <Empty title="Nothing waits for a label">
      A mature agent acts without review, and a sample of what it did comes here afterwards.
    </Empty>
  );
  return (
    <Queue
      query={useApi(LABELS, { after: paging.after })}
      paging={paging}
      choices={LABEL_CHOICES}
      empty={empty}
    />
  );
}

interface QueueProps {
  query: UseQueryResult<{
    queue: { nodes: Item[]; pageInfo: { hasNextPage: boolean; endCursor: string | null } };
  }>;
  paging: Paging;
  choices: Choice[];
  empty: ReactNode;
}

function Queue({ query, paging, choices, empty }: QueueProps): ReactNode {
  const { can } = useSession();
  const navigate = useNavigate();
  const [chosenId, choose] = useState<string>();
  const [deciding, setDeciding] = useState<{ item: Item; verdict: Verdict }>();
  const [receipts, setReceipts] = useState<Receipt[]>([]);
  const items =
    query.data?.queue.nodes.filter(({ proposal }) => !receipts.some(({ id }) => id === proposal.id)) ?? [];
  // Ids rise along the queue, so when the chosen one leaves, the one after it takes its place.
  const current = items.find(({ proposal }) => Number(proposal.id) >= Number(chosenId ?? 0)) ?? items.at(-1);
  const currentId = current?.proposal.id;
  useEffect(() => {
    if (currentId) choose(currentId);
    document.querySelector('.picks [aria-current=true]')?.scrollIntoView({ block: 'nearest' });
  }, [currentId]);

  const move = (by: number): void =>
    choose((current && items[items.indexOf(current) + by]?.proposal.id) ?? currentId);
  const decide = (verdict: Verdict): void =>
    setDeciding(current && can('review') ? { item: current, verdict } : undefined);
  const keys: [string, () => unknown][] = [
    ['j', () => move(1)],
    ['k', () => move(-1)],
    ['o', () => currentId && navigate(`/decisions/${currentId}`)],
    ...choices.map(({ key, verdict }): [string, () => void] => [key, () => decide(verdict)]),
  ];
  useHotkeys(keys.map(([key, act]) => [key, () => isDialogOpen() || act()]));

  const receipt = receipts.at(-1);
  return (
    <div className="stack">
      {receipt && (
        <Alert color={receipt.isSurprise ? 'yellow' : 'green'} role="status" py="xs">
          <Prose text={receipt.text} /> <Link to={`/decisions/${receipt.id}`}>See its story</Link>
        </Alert>
      )}
      <Loaded query={query}>
        {({ queue }) =>
          current ? (
            <Columns layout="narrow-wide">
              <Card flush>
                <div className="picks">
                  {items.map(({ proposal }) => (
                    <button
                      key={proposal.id}
                      type="button"
                      aria-current={proposal.id === currentId}
                      onClick={() => choose(proposal.id)}
                    >
                      <strong>
                        {proposal.agent}: {actionTitle(proposal)}
                      </strong>
                      <span className="muted small one-line">{actionDetail(proposal)}</span>
                    </button>
                  ))}
                </div>
                <Pager paging={paging} pageInfo={queue.pageInfo} />
              </Card>
              <Case key={currentId} item={current}>
                {can('review') ? (
                  choices.map(({ verdict, label, key, color }) => (
                    <Button key={key} color={color} aria-keyshortcuts={key} onClick={() => decide(verdict)}>
                      {label}
                    </Button>
                  ))
                ) : (
                  <span className="muted">Only a reviewer can decide this.</span>
                )}
              </Case>
            </Columns>
          ) : (
            <Card flush>
              {paging.after === undefined ? empty : <Empty title="This page is done" />}
              <Pager paging={paging} pageInfo={queue.pageInfo} />
            </Card>
          )
        }
      </Loaded>
      <p className="row keys muted small">
        <span>
          <Kbd>J</Kbd> <Kbd>K</Kbd> next and previous
        </span>
        {can('review') &&
          choices.map(({ key, label }) => (
            <span key={key}>
              <Kbd>{key.toUpperCase()}</Kbd> {label.toLowerCase()}
            </span>
          ))}
        {can('review') && (
          <span>
            <Kbd>Ctrl</Kbd> <Kbd>Enter</Kbd> confirm
          </span>
        )}
        <span>
          <Kbd>O</Kbd> whole story
        </span>
        <span>
          <Kbd>1</Kbd> <Kbd>2</Kbd> queues
        </span>
      </p>
      {deciding && (
        <VerdictDialog
          proposal={deciding.item.proposal}
          verdict={deciding.verdict}
          onDone={(done) => setReceipts([...receipts, done])}
          onClose={() => setDeciding(undefined)}
        />
      )}
    </div>
  );
}
