import { Progress } from '@mantine/core';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { request } from '../../api/request';
import { Answer, Method } from '../../domain/answer';
import {
  amount,
  Card,
  clip,
  count,
  DataTable,
  Facts,
  Loaded,
  Pager,
  Prose,
  usePaging,
  valueInLine,
} from '../../ui';
import { SPENDING, type Budget, type Spending } from './budget-query';
import { usedInWords, windowInWords } from './words';

/** Shares leave the window with no event to say so. */
const LAPSE_CHECK_MS = 60_000;
const NEARLY_FULL = 0.8;

function useSpending(name: string, shadow: boolean, after?: string): UseQueryResult<Spending | null> {
  return useQuery({
    queryKey: ['spending', name, shadow, after],
    queryFn: async ({ signal }) =>
      (await request(SPENDING, { name, shadow, after }, { signal })).budgets[0]?.spending ?? null,
    meta: { live: true },
    refetchInterval: ({ state }) => Boolean(state.data?.totalCount) && LAPSE_CHECK_MS,
  });
}

export function BudgetCard({ budget }: { budget: Budget }): ReactNode {
  const { name, over, per } = budget;
  const hasShadow = Boolean(useSpending(name, true).data?.totalCount);
  return (
    <Card
      title={name}
      actions={
        over ? (
          <Link to={`/decisions?${new URLSearchParams({ tier: over })}`}>Decisions in the tier {over}</Link>
        ) : (
          <Link to={`/decisions?${new URLSearchParams({ budget: name })}`}>What it denied</Link>
        )
      }
    >
      <Used budget={budget} shadow={false} />
      {hasShadow && (
        <Method title="Calls in shadow mode, which are counted apart">
          <Used budget={budget} shadow />
        </Method>
      )}
      <Method title="How it counts">
        <Facts
          items={{
            'Applies to': <code>{clip(budget.match.join(', '), 1000)}</code>,
            'Only when': budget.when && <Expression text={budget.when} />,
            'Each call counts': budget.sum ? <Expression text={budget.sum} /> : '1',
            'Counted apart for each': per ? <Expression text={per} /> : 'No: the whole workspace shares it',
            'A call that fails': budget.counts === 'succeeded' ? 'Gives its share back' : 'Still counts',
            'Past the limit': over ? `A call falls in the risk tier ${over}` : 'A call is denied',
            'Tells the agent': budget.message && <Prose text={budget.message} />,
          }}
        />
      </Method>
    </Card>
  );
}

function Expression({ text }: { text: string }): ReactNode {
  return (
    <code>
      <Prose text={text} />
    </code>
  );
}

function Used({ budget, shadow }: { budget: Budget; shadow: boolean }): ReactNode {
  return (
    <Loaded query={useSpending(budget.name, shadow)} rows={2}>
      {(spending) => {
        const fullest = spending?.nodes[0];
        if (!fullest) {
          const window = windowInWords(budget.withinSeconds);
          return <Answer paragraphs={[`None of ${amount(budget.max)} used in the last ${window}.`]} />;
        }
        const { spent, remaining } = fullest;
        const tone = remaining === 0 ? 'bad' : spent >= NEARLY_FULL * budget.max ? 'warn' : 'good';
        const whose = budget.per ? `, for ${keyInWords(fullest.per)}` : '';
        const others =
          spending.totalCount > 1
            ? ` It is the fullest of ${count(spending.totalCount)}, each with a limit of its own.`
            : '';
        const left = remaining === 0 ? 'Nothing is left.' : `${amount(remaining)} is left.`;
        return (
          <>
            <Answer paragraphs={[`${usedInWords(spent, budget)}${whose}.`, left + others]} tone={tone} />
            {budget.per && <Keys budget={budget} shadow={shadow} />}
          </>
        );
      }}
    </Loaded>
  );
}

function Keys({ budget: { name, per, max }, shadow }: { budget: Budget; shadow: boolean }): ReactNode {
  const label = `${shadow ? 'Shadow spending' : 'Spending'} of ${name}`;
  const paging = usePaging(label);
  return (
    <Loaded query={useSpending(name, shadow, paging.after)}>
      {(spending) =>
        spending && (
          <div>
            <DataTable
              label={label}
              rows={spending.nodes}
              rowKey={(_, index) => index}
              columns={[
                {
                  header: `For each ${clip(per ?? '', 24)}`,
                  cell: (row) => <bdi className="prose">{keyInWords(row.per)}</bdi>,
                },
                {
                  header: 'How full',
                  width: '35%',
                  secondary: true,
                  cell: ({ spent }) => (
                    <Progress value={spent >= max ? 100 : (100 * spent) / max} aria-label="How full" />
                  ),
                },
                { header: 'Used', right: true, cell: ({ spent }) => amount(spent) },
                { header: 'Left', right: true, cell: ({ remaining }) => amount(remaining) },
              ]}
            />
            <Pager paging={paging} pageInfo={spending.pageInfo} />
          </div>
        )
      }
    </Loaded>
  );
}

function keyInWords(key: unknown): string {
  return key === null ? 'a key that is not kept' : valueInLine(key, 140);
}
