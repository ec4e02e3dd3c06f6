import { Suspense, type ReactNode } from 'react';
import { Navigate, Route, Routes, useMatch } from 'react-router';
import { timeProblem } from '../../forms/time-field';
import { useSession } from '../../session/session';
import { useRuleChangeCounts } from '../../domain/rule-changes';
import { Loading, Page, useUrlState } from '../../ui';
import { lazyPart } from '../../ui/lazy-part';
import { SubPages } from '../../ui/sub-pages';
import { AccessTab } from './access-tab';
import { NewGrantButton } from './grant-form';
import { GrantPage } from './grant-page';
import { GrantsTab } from './grants-tab';
import { MomentBar } from './moment';
import { NewTreeButton } from './tree-form';
import { UpgradeTab } from './upgrade-tab';
import './permissions.css';

const PolicyTab = lazyPart('pages/permissions/policy-tab.tsx', () => import('./policy-tab'));
const WouldPassTab = lazyPart('pages/permissions/would-pass-tab.tsx', () => import('./would-pass-tab'));

export default function PermissionsPage(): ReactNode {
  return (
    <Routes>
      <Route path="grants/:id" element={<GrantPage />} />
      <Route path="*" element={<PermissionTabs />} />
    </Routes>
  );
}

function PermissionTabs(): ReactNode {
  const [{ time }] = useUrlState('time');
  const { can } = useSession();
  const hasRuleChanges = Boolean(useRuleChangeCounts()?.total);
  const tab = useMatch('/permissions/:tab')?.params.tab;
  const isAlwaysToday = tab === 'upgrade' || tab === 'would-pass';
  return (
    <Page
      title="Permissions"
      description="Grants say who may touch what. The policy says what a tree may become, and what needs approval."
      actions={
        can('operate') && (
          <>
            <NewTreeButton />
            <NewGrantButton />
          </>
        )
      }
    >
      <SubPages
        keepSearch
        pages={{
          '/permissions': 'Access',
          '/permissions/grants': 'Grants',
          '/permissions/policy': 'Policy',
          '/permissions/would-pass': 'Would this pass?',
          ...(hasRuleChanges && { '/permissions/upgrade': 'Upgrade' }),
        }}
      >
        {!isAlwaysToday && <MomentBar />}
        {(isAlwaysToday || !timeProblem(time)) && (
          <Suspense fallback={<Loading />}>
            <Routes>
              <Route index element={<AccessTab />} />
              <Route path="grants" element={<GrantsTab />} />
              <Route path="policy" element={<PolicyTab />} />
              <Route path="would-pass" element={<WouldPassTab />} />
              <Route path="upgrade" element={<UpgradeTab />} />
              <Route path="*" element={<Navigate to="/permissions" replace />} />
            </Routes>
          </Suspense>
        )}
      </SubPages>
    </Page>
  );
}
