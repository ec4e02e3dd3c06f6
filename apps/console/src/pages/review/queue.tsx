// The selected item is the one in the address. Only the reviewer's own moves and verdicts change that.
import { Alert, Button } from '@mantine/core';
import { useEffect, useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';
import { useApi } from '../../api/hooks';
import { summarize, type ProposalRow } from '../../domain/proposal';
import type { Receipt } from '../../domain/verdict-dialogs';
import { Card, count, Empty, Loaded, Prose, useUrlState } from '../../ui';
import { Item, itemInAddress } from './item';
import { PAGE_SIZE, type QueueKind } from './queues';
import { ShortcutList, useKeptFocus, useShortcuts } from './keyboard';

/** Ids rise along a queue, so one that has left it still has neighbours there. */
function placeIn(ids: string[], id: string | undefined): { index: number; previous?: string; next?: string } {
  const index = ids.filter((each) => Number(each) < Number(id)).length;
  return { index, previous: ids[index - 1], next: ids[ids[index] === id ? index + 1 : index] };
}

export function Queue({ kind }: { kind: QueueKind }): ReactNode {
  const navigate = useNavigate();
  const [{ item }, setUrl] = useUrlState('item');
  const [receipts, setReceipts] = useState<Receipt[]>([]);
  const pane = useRef<HTMLDivElement>(null);

  const order = useApi(kind.order, {});
  // The queue's answer may be older than a verdict.
  const done = new Set(receipts.map(({ id }) => id));
  const ids = order.data?.queue.ids.filter((id) => !done.has(id)) ?? [];
  const { index, previous, next } = placeIn(ids, item);
  const start = Math.floor(Math.max(0, Math.min(index, ids.length - 1)) / PAGE_SIZE) * PAGE_SIZE;
  const page = useApi(
    kind.page,
    { first: PAGE_SIZE, after: ids[start - 1] },
    { enabled: order.data !== undefined, keepPrevious: true },
  );
  const rows = page.data?.queue.nodes.filter(({ proposal }) => !done.has(proposal.id)) ?? [];

  const select = (id: string | undefined): void => setUrl({ item: id });
  const oldest = order.isFetchedAfterMount ? ids[0] : undefined;
  useEffect(() => {
    if (!itemInAddress() && oldest) select(oldest);
  });

  /** The focus goes to the item itself, where a second Enter does nothing. */
  function moveTo(id: string | undefined): void {
    select(id);
    pane.current?.focus({ preventScroll: true });
    pane.current?.firstElementChild?.scrollIntoView({ block: 'nearest' });
  }
  function step(side: 'previous' | 'next', move = moveTo): void {
    const id = placeIn(ids, itemInAddress())[side];
    if (id) move(id);
  }
  useShortcuts({ j: () => step('next'), k: () => step('previous') }, { repeats: true });
  useShortcuts({
    o() {
      const id = itemInAddress();
      if (id) void navigate(`/decisions/${encodeURIComponent(id)}`);
    },
  });
  useKeptFocus();

  // A dialog keeps the function that it was opened with, and the queue moves meanwhile.
  const latestIds = useRef(ids);
  useLayoutEffect(() => void (latestIds.current = ids));
  function onDone(receipt: Receipt): void {
    setReceipts((earlier) => [...earlier, receipt]);
    if (itemInAddress() !== receipt.id) return;
    const left = latestIds.current.filter((id) => id !== receipt.id);
    // An approval that did not settle it stays, to be read.
    moveTo(
      receipt.isSurprise || receipt.isPartial ? receipt.id : (placeIn(left, receipt.id).next ?? left[0]),
    );
  }

  const receipt = receipts.at(-1);
  const isWaiting = item !== undefined && ids[index] === item;
  return (
    <div className="stack">
      <Loaded query={order}>
        {() => (
          <div className="review" data-alone={ids.length === 0 || undefined}>
            <div
              ref={pane}
              className="stack tight review-item"
              role="group"
              aria-label="Selected item"
              tabIndex={-1}
            >
              <div className="row review-place">
                <span role="status">
                  {receipt && (
                    <Alert
                      color={receipt.isSurprise ? 'yellow' : receipt.isPartial ? 'blue' : 'green'}
                      role="none"
                      py={4}
                      px="xs"
                    >
                      <Prose text={receipt.text} /> <Link to={`/decisions/${receipt.id}`}>See its story</Link>
                    </Alert>
                  )}
                </span>
                {item && (
                  <span className="row">
                    <strong role="status">
                      {isWaiting ? `${count(index + 1)} of ${count(ids.length)}` : count(ids.length)} waiting
                    </strong>
                    <StepButton
                      label="Previous"
                      isAtEnd={!previous}
                      onClick={() => step('previous', select)}
                    />
                    <StepButton label="Next" isAtEnd={!next} onClick={() => step('next', select)} />
                  </span>
                )}
              </div>
              {item ? (
                <Item
                  key={item}
                  id={item}
                  kind={kind}
                  deadline={rows.find(({ proposal }) => proposal.id === item)?.deadline}
                  onDone={onDone}
                />
              ) : (
                ids.length === 0 && (
                  <Card flush>
                    <Empty title={kind.whenEmpty}>{kind.purpose}</Empty>
                  </Card>
                )
              )}
            </div>
            {ids.length > 0 && (
              <Card flush>
                <Loaded query={page}>
                  {() => <List rows={rows.map(({ proposal }) => proposal)} selected={item} onPick={moveTo} />}
                </Loaded>
                {ids.length > PAGE_SIZE && <Pages ids={ids} start={start} onPick={select} />}
              </Card>
            )}
          </div>
        )}
      </Loaded>
      <ShortcutList choices={kind.choices} />
    </div>
  );
}

/** It is never disabled, which would drop the focus. */
function StepButton(props: { label: string; isAtEnd: boolean; onClick: () => void }): ReactNode {
  const { label, isAtEnd, onClick } = props;
  return (
    <Button
      variant="default"
      size="xs"
      aria-disabled={isAtEnd}
      data-disabled={isAtEnd || undefined}
      onClick={isAtEnd ? undefined : onClick}
    >
      {label}
    </Button>
  );
}

interface ListProps {
  rows: ProposalRow[];
  selected: string | undefined;
  onPick: (id: string) => void;
}

function List({ rows, selected, onPick }: ListProps): ReactNode {
  const list = useRef<HTMLDivElement>(null);
  const isListed = rows.some(({ id }) => id === selected);
  // Only the list scrolls: on a phone it lies below the item.
  useEffect(() => {
    const [box, row] = [list.current, list.current?.querySelector<HTMLElement>('[aria-current=true]')];
    if (!box || !row) return;
    const lowest = row.offsetTop + row.offsetHeight - box.clientHeight;
    box.scrollTop = Math.min(row.offsetTop, Math.max(lowest, box.scrollTop));
  }, [selected, isListed]);
  return (
    <div ref={list} className="picks">
      {rows.map((row) => (
        <button key={row.id} type="button" aria-current={row.id === selected} onClick={() => onPick(row.id)}>
          <strong>
            {row.agent}: {summarize(row)}
          </strong>
          <span className="muted small">Proposal {row.id}</span>
        </button>
      ))}
    </div>
  );
}

function Pages({
  ids,
  start,
  onPick,
}: {
  ids: string[];
  start: number;
  onPick: (id?: string) => void;
}): ReactNode {
  const [older, newer] = [ids[start - PAGE_SIZE], ids[start + PAGE_SIZE]];
  return (
    <div className="pager">
      <span className="muted">
        {count(start + 1)} to {count(Math.min(start + PAGE_SIZE, ids.length))}
      </span>
      <StepButton label="Older" isAtEnd={!older} onClick={() => onPick(older)} />
      <StepButton label="Newer" isAtEnd={!newer} onClick={() => onPick(newer)} />
    </div>
  );
}
