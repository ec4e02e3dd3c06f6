import { NativeSelect, type TextInputProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { useLocation } from 'react-router';
import type { Schema } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { usePrincipals } from '../../api/principals';
import { ACTIVITY, Acts, type ActKind } from '../../domain/activity';
import { ExportButtons } from '../../domain/download-button';
import { useNames } from '../../domain/who';
import { TimeInput, timeProblem } from '../../forms/time-field';
import { readTime } from '../../forms/times';
import { useStore } from '../../store';
import {
  Card,
  ClearFilters,
  clip,
  Empty,
  Loaded,
  Page,
  Pager,
  plural,
  TextFilter,
  usePaging,
  useUrlState,
} from '../../ui';
import { timeZone } from '../../ui/time';

const FILTERS = ['person', 'subject', 'kind', 'since', 'until', 'batch'] as const;
const PAGE_ACTS = 25;
const HINT_BELOW: TextInputProps['inputWrapperOrder'] = ['label', 'input', 'description', 'error'];

const KINDS: Record<ActKind, string> = {
  HALT: 'Halts and their lifting',
  STANDING: 'Suspended, resumed or revoked',
  GRANT: 'Grants',
  ACCESS_REVIEW: 'Access reviews',
  POLICY: 'The policy',
  CHANGE: 'Requests and approvals',
  PRINCIPAL: 'Registrations and roles',
  KEY: 'Keys',
  MODE: 'Shadow mode',
  CARD: 'Alignment cards',
  MATURITY: 'Maturity',
  TREE: 'New trees',
  INCIDENT: 'Incidents',
  LEGAL_HOLD: 'Legal holds',
  REPORT: 'Reports',
  EXPORT: 'Exports and downloads',
  READ: 'Other reads, by the minute',
  PERSONAL_DATA: "A person's data",
  ERASURE: 'Erasure and retention',
  STUDY: 'Restart studies',
  WEBHOOK: 'Webhooks',
  SYSTEM: 'Upgrades, restores and the clock',
};

type Values = Partial<Record<(typeof FILTERS)[number], string>>;

export default function ActivityPage(): ReactNode {
  const isUtc = useStore(timeZone) === 'UTC';
  const [, setFilters] = useUrlState(...FILTERS);
  const filters = filtersIn(useLocation().search, isUtc);
  const problem = problemWith(filters);
  // From the address as it is on the click, which may be what has just put a typed filter there.
  const exportPath = (format: string): string => {
    const { kind, ...rest } = filtersIn(location.search, isUtc);
    return `/exports/activity.${format}?${new URLSearchParams({ ...rest, ...(kind && { kinds: kind }), order: 'NEWEST_FIRST' })}`;
  };
  return (
    <Page
      title="Activity"
      description="Who halted, granted, changed or exported what, when and why. What agents asked to do is under Decisions."
      actions={<ExportButtons pathOf={exportPath} disabled={problem !== undefined} />}
    >
      <Filters values={filters} onChange={setFilters} />
      <Card flush>
        {problem ? (
          <Empty title="Nothing can be listed or exported yet">{problem}</Empty>
        ) : (
          <Matches filters={filters} />
        )}
      </Card>
    </Page>
  );
}

/** What cannot be read stays as it is, so that it is refused by name, and never dropped. */
function filtersIn(address: string, isUtc: boolean): Values {
  const parameters = new URLSearchParams(address);
  const values: Values = {};
  for (const name of FILTERS) {
    const value = parameters.get(name);
    if (!value) continue;
    const read =
      (name === 'since' || name === 'until') && readTime(value, isUtc, name === 'since' ? 'start' : 'end');
    values[name] = read && 'time' in read ? read.time : value;
  }
  return values;
}

function problemWith({ kind, since, until, batch }: Values): string | undefined {
  if (timeProblem(since) ?? timeProblem(until)) return 'Correct the date above, or clear it.';
  if (since && until && since >= until) return '"To" must lie after "From".';
  if (kind && !Object.hasOwn(KINDS, kind)) return `There is no kind "${clip(kind, 40)}". Choose one above.`;
  return batch && !/^\d+$/.test(batch) ? 'This address names no batch. Clear the filters.' : undefined;
}

function Filters({ values, onChange }: { values: Values; onChange: (changes: Values) => void }): ReactNode {
  const nameOf = useNames();
  const everyone = usePrincipals().data ?? [];
  // A batch is known by its place among the acts on one subject, so another filter leaves it.
  const change = (name: keyof Values) => (value: string) => onChange({ batch: '', [name]: value });
  const people = everyone
    .filter(({ roles }) => !roles.includes('AGENT'))
    .map(({ id }) => ({ value: id, label: nameOf(id) }));
  const groups = new Set(everyone.flatMap((each) => each.groups.map((group) => `group:${group}`)));
  const select = (
    name: 'person' | 'kind',
    label: string,
    options: { value: string; label: string }[],
  ): ReactNode => {
    const value = values[name] ?? '';
    const isListed = options.some((option) => option.value === value);
    return (
      <NativeSelect
        label={label}
        data={isListed ? options : [...options, { value, label: nameOf(value) }]}
        value={value}
        onChange={({ target }) => change(name)(target.value)}
      />
    );
  };
  return (
    <div className="filters" role="search">
      <div className="fields">
        {select('person', 'Who acted', [
          { value: '', label: 'Anyone' },
          { value: '$server', label: 'Docket, by itself' },
          ...people.sort((a, b) => a.label.localeCompare(b.label)),
        ])}
        <TextFilter
          label="On whom or what"
          placeholder="payer, or grant:12"
          suggestions={[...new Set(everyone.map(({ id, name }) => name ?? id)), ...groups]}
          value={values.subject && nameOf(values.subject)}
          onChange={change('subject')}
        />
        {select('kind', 'Kind', [
          { value: '', label: 'Any but reads' },
          ...Object.entries(KINDS).map(([value, label]) => ({ value, label })),
        ])}
        <TimeInput
          label="From"
          dayMeans="start"
          value={values.since}
          onChange={change('since')}
          inputWrapperOrder={HINT_BELOW}
        />
        <TimeInput
          label="To"
          dayMeans="end"
          value={values.until}
          onChange={change('until')}
          inputWrapperOrder={HINT_BELOW}
        />
      </div>
      {Object.keys(values).length > 0 && (
        <div className="row">
          <ClearFilters names={FILTERS} onChange={onChange} />
        </div>
      )}
    </div>
  );
}

function Matches({ filters }: { filters: Values }): ReactNode {
  const { kind, batch, ...rest } = filters;
  const where: Schema<'ActivityFilter'> = {
    ...rest,
    kinds: kind ? [kind as ActKind] : undefined,
    batch: batch ? Number(batch) : undefined,
  };
  const paging = usePaging('activity', filters);
  const query = useApi(ACTIVITY, { where, first: PAGE_ACTS, after: paging.after });
  // A name that is still being typed is no failure to load.
  if (query.error && 'code' in query.error && ['NOT_FOUND', 'BAD_INPUT'].includes(String(query.error.code)))
    return <Empty title="Nothing can be listed or exported yet">{query.error.message}</Empty>;
  return (
    <Loaded query={query} rows={10}>
      {({ activity: { nodes, pageInfo, totalCount } }) =>
        totalCount === 0 ? (
          <Empty title="No act matches" />
        ) : (
          <>
            <div className="acts-count" role="status">
              <strong>{plural(totalCount, 'act')}</strong>
              {batch && ' that one command recorded'}
              {totalCount > 1 && ', newest first'}
            </div>
            <Acts acts={nodes} subject={filters.subject} />
            <Pager paging={paging} pageInfo={pageInfo} />
          </>
        )
      }
    </Loaded>
  );
}
