import type { Budget, BudgetSpending } from '@docket/client';
import { connect } from '../connect';
import { fields, oneLine } from '../histories/describe';
import { readLimit, readMoment } from '../histories/flags';
import { count, report, type ReportFlags } from '../output';
import { firstItems, PAGE_INFO } from '../pages';
import { layOut } from '../restart/text';

export interface BudgetsFlags extends ReportFlags {
  shadow?: boolean;
  at?: string;
  limit?: string;
}

type Spent = Omit<Budget, 'spending'> & { spending: BudgetSpending[]; hasMore: boolean };

const DEFAULT_KEYS = 10;
const CELL_LENGTH = 60;

const BUDGETS = `query ($name: ID, $at: At) {
  budgets(name: $name, at: $at) { name match when sum per max withinSeconds counts over message }
}`;
const SPENDING = `query ($name: ID, $at: At, $shadow: Boolean, $first: Int, $after: String) {
  budgets(name: $name, at: $at) {
    spending(shadow: $shadow, first: $first, after: $after) { nodes { per spent remaining } ${PAGE_INFO} }
  }
}`;

export async function budgets(name: string | undefined, flags: BudgetsFlags): Promise<void> {
  const [at, limit] = [readMoment('--at', flags.at, 'end'), readLimit('--limit', flags.limit, DEFAULT_KEYS)];
  const client = connect();
  const all: Spent[] = [];
  for (const budget of (await client.request<{ budgets: Budget[] }>(BUDGETS, { name, at })).budgets) {
    const { items, hasMore } = await firstItems(limit, async (page) => {
      const variables = { name: budget.name, at, shadow: flags.shadow ?? false, ...page };
      return (await client.request<{ budgets: [Required<Budget>] }>(SPENDING, variables)).budgets[0].spending;
    });
    all.push({ ...budget, spending: items, hasMore });
  }
  report(flags, { budgets: all }, () =>
    all.length === 0
      ? ['The policy has no budgets.']
      : all.flatMap((each) => ['', ...describe(each, flags)]).slice(1),
  );
}

function describe(budget: Spent, { shadow }: BudgetsFlags): string[] {
  const { name, max, withinSeconds, sum, per, over, spending, hasMore } = budget;
  const figure = (value: number): string => value.toLocaleString('en-US', { maximumFractionDigits: 20 });
  const table = layOut({
    title: '',
    head: ['Key', shadow ? 'Spent in shadow mode' : 'Spent', 'Left'],
    rows: spending.map((each) => [
      per ? describeKey(each.per) : '(the workspace)',
      figure(each.spent),
      figure(each.remaining),
    ]),
    note: hasMore ? 'More keys have spent as much or less: raise --limit.' : undefined,
  });
  return [
    `Budget ${name}: at most ${figure(max)} within ${describeWindow(withinSeconds)}`,
    ...fields([
      ['Counts', `${sum ?? '1'} for each of ${budget.match.join(', ')}`],
      ['When', budget.when],
      ['Per', per],
      ['On failure', budget.counts === 'succeeded' && 'a call gives its share back'],
      ['Past it', over ? `a proposal falls in the tier ${over}` : 'a proposal is denied'],
    ]),
    ...(spending.length === 0 ? ['  Nothing is spent.'] : table.slice(2)),
  ];
}

function describeKey(key: BudgetSpending['per']): string {
  if (key === null || key === undefined) return '(not kept)';
  return oneLine(typeof key === 'string' ? key : JSON.stringify(key), CELL_LENGTH);
}

function describeWindow(seconds: number): string {
  const units = { day: 86_400, hour: 3600, minute: 60 };
  const [unit, length] = Object.entries(units).find(([, each]) => seconds % each === 0) ?? ['second', 1];
  return count(seconds / length, unit);
}
