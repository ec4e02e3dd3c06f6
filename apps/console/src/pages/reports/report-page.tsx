import { Alert, Button, Menu } from '@mantine/core';
import { ChevronDown } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import { download } from '../../api/download';
import { useApi, useTask } from '../../api/hooks';
import { request } from '../../api/request';
import { SavedEvidence, saveEvidence, type EvidenceSubject } from '../../domain/evidence';
import { Who } from '../../domain/who';
import { Card, clip, Empty, Failure, Loaded, Page, plural, Prose, Time } from '../../ui';
import { Clauses, ClauseSummary } from './clauses';
import { countReport, type Recounted } from './counting';
import { FigureEvents } from './figure-events';
import { Attention, Summary } from './first-page';
import { REPORT, type Figure, type Report } from './report';
import { Figures, ReportSection } from './report-section';

const BACK = { to: '/reports', label: 'Reports' };
const FORMATS = { pdf: 'PDF', html: 'Web page (HTML)', csv: 'Figures (CSV)', json: 'Data (JSON)' };

export function ReportPage(): ReactNode {
  const { id = '' } = useParams();
  const query = useApi(REPORT, { id }, { live: false });
  if (query.data?.report) return <ReportView key={id} report={query.data.report} />;
  return (
    <Page title={`Report ${clip(id, 20)}`} back={BACK}>
      <Loaded query={query} rows={8}>
        {() => (
          <Card>
            <Empty title="There is no such report" />
          </Card>
        )}
      </Loaded>
    </Page>
  );
}

function ReportView({ report }: { report: Report }): ReactNode {
  const { id, title, issuedAt, issuedBy, issuedByName, incident, checkpoint, highlights, sections, mapping } =
    report;
  const [traced, trace] = useState<Figure>();
  const saving = useTask(download);
  const evidence = useTask(saveEvidence);
  const recount = useTask(() => countReport({ again: id }, request));
  const correctedSince = sections.find(({ key }) => key === 'correctedSince');
  const isDamaged = mapping.some(({ gaps }) =>
    gaps.some(({ key }) => /^ledger\/(damaged|rootDiffers|readOnly)$/.test(key)),
  );
  const evidenceItem = (label: string, subject: EvidenceSubject): ReactNode => (
    <Menu.Item onClick={() => evidence.mutate(subject)}>{label}</Menu.Item>
  );
  return (
    <Page
      title={clip(title, 200)}
      back={BACK}
      description={
        <>
          Report {id}
          {incident && (
            <>
              , on <Link to={`/incidents/${incident}`}>incident {incident}</Link>
            </>
          )}
          . {report.draft ? 'A draft, made' : 'Issued'} <Time value={issuedAt} /> by{' '}
          <Who id={issuedBy} name={issuedByName} />, from the {plural(checkpoint.size, 'event')} recorded by
          then.
        </>
      }
      actions={
        <>
          <Button variant="default" loading={recount.isPending} onClick={() => recount.mutate()}>
            Count again
          </Button>
          <Menu position="bottom-end" withInitialFocusPlaceholder={false}>
            <Menu.Target>
              <Button
                loading={saving.isPending || evidence.isPending}
                rightSection={<ChevronDown size={14} aria-hidden />}
              >
                Download
              </Button>
            </Menu.Target>
            <Menu.Dropdown>
              {Object.entries(FORMATS).map(([format, label]) => (
                <Menu.Item key={format} onClick={() => saving.mutate(`/exports/reports/${id}.${format}`)}>
                  {label}
                </Menu.Item>
              ))}
              <Menu.Divider />
              {!report.draft &&
                (incident
                  ? evidenceItem('Evidence of the report and its incident', { incident, positions: id })
                  : evidenceItem('Evidence that it was issued', { positions: id }))}
              {evidenceItem('Evidence of the whole ledger', {})}
            </Menu.Dropdown>
          </Menu>
        </>
      }
    >
      <Failure title="The file could not be downloaded" error={saving.error ?? evidence.error} />
      <SavedEvidence file={evidence.data} onClose={evidence.reset} />
      <Failure title="It could not be counted again" error={recount.error} />
      {recount.data && <Recount {...recount.data} />}
      {correctedSince && (
        <Alert color="yellow" title={correctedSince.title}>
          {correctedSince.text}
        </Alert>
      )}
      {isDamaged && (
        <Alert color="red" title="The ledger fails its check">
          <Prose text={sections.find(({ key }) => key === 'integrity')?.text ?? ''} />
        </Alert>
      )}
      <Summary report={report} />
      <Attention report={report} onTrace={trace} />
      <Card>
        <Figures figures={highlights} isLarge onTrace={trace} />
        <ClauseSummary mapping={mapping} />
        <p className="muted small">
          Choose a figure to see the events behind it. A report sets out what was recorded, and is no legal
          opinion or finding of conformity.
        </p>
        <nav className="contents" aria-label="Sections">
          {[...sections, { key: 'clauses', title: 'Laws and standards' }].map(({ key, title: name }) => (
            <a key={key} href={`#${key}`}>
              {clip(name, 40)}
            </a>
          ))}
        </nav>
      </Card>
      {sections.map((section) => (
        <div key={section.key} id={section.key}>
          <ReportSection section={section} onTrace={trace} />
        </div>
      ))}
      <div id="clauses">
        <Clauses report={report} onTrace={trace} />
      </div>
      {traced && <FigureEvents report={id} figure={traced} onClose={() => trace(undefined)} />}
    </Page>
  );
}

function Recount({ differences = [], revised = [] }: Awaited<ReturnType<typeof countReport>>): ReactNode {
  const isSame = differences.length === 0;
  return (
    <Alert
      color={isSame ? 'green' : 'red'}
      title={
        isSame
          ? undefined
          : `Counted again, ${plural(differences.length, 'figure differs', 'figures differ')}`
      }
    >
      {isSame && (
        <p>Counted again from the ledger, every {revised.length > 0 && 'comparable '}figure is the same.</p>
      )}
      <RecountedFigures figures={differences} />
      {revised.length > 0 && (
        <p>This release counts these in another way than the one that issued the report:</p>
      )}
      <RecountedFigures figures={revised} />
    </Alert>
  );
}

function RecountedFigures({ figures }: { figures: Recounted[] }): ReactNode {
  return figures.slice(0, 50).map(({ figure, issued, now }) => (
    <p key={figure}>
      <code>{clip(figure)}</code> was issued as {issued}, and is now{' '}
      {issued === now ? 'from other events' : now}.
    </p>
  ));
}
