import { Button } from '@mantine/core';
import { useEffect, type ReactNode } from 'react';
import { Navigate, Outlet, Route, Routes } from 'react-router';
import { useSession } from '../../session/session';
import { Page, useUrlState } from '../../ui';
import { SubPages } from '../../ui/sub-pages';
import { AuditPackageButton } from './audit-package';
import { ErasureTab } from './erasure-tab';
import { EvidenceTab } from './evidence-tab';
import { PersonalDataTab } from './personal-data-tab';
import { useReportDialog } from './report-form';
import { ReportList } from './report-list';
import { ReportPage } from './report-page';
import { RetentionTab } from './retention-tab';
import './reports.css';

export default function ReportsPage(): ReactNode {
  const { can } = useSession();
  const [mayGather, mayErase] = [can('audit'), can('administer')];
  return (
    <Routes>
      <Route element={<Frame mayGather={mayGather} mayErase={mayErase} />}>
        <Route index element={<ReportList />} />
        <Route path="evidence" element={<EvidenceTab />} />
        <Route
          path="personal-data"
          element={mayGather ? <PersonalDataTab /> : <Navigate to="/reports" replace />}
        />
        <Route path="erasure" element={mayErase ? <ErasureTab /> : <Navigate to="/reports" replace />} />
        <Route path="retention" element={mayErase ? <RetentionTab /> : <Navigate to="/reports" replace />} />
      </Route>
      <Route path=":id" element={<ReportPage />} />
      <Route path="*" element={<Navigate to="/reports" replace />} />
    </Routes>
  );
}

function Frame({ mayGather, mayErase }: Record<'mayGather' | 'mayErase', boolean>): ReactNode {
  const [{ incident }, change] = useUrlState('incident');
  const makeReport = useReportDialog();
  // An incident's page leads here.
  useEffect(() => {
    if (!incident) return;
    makeReport(incident);
    change({ incident: null });
  }, [incident, makeReport, change]);
  return (
    <Page
      title="Reports"
      description="What was recorded over a period or in an incident, and the evidence files that let others check it."
      actions={
        <>
          <AuditPackageButton />
          <Button aria-haspopup="dialog" onClick={() => makeReport()}>
            Make a report
          </Button>
        </>
      }
    >
      <SubPages
        pages={{
          '/reports': 'Issued',
          '/reports/evidence': 'Evidence files',
          ...(mayGather && { '/reports/personal-data': "A person's data" }),
          ...(mayErase && { '/reports/erasure': 'Erasure', '/reports/retention': 'Retention' }),
        }}
      >
        <Outlet />
      </SubPages>
    </Page>
  );
}
