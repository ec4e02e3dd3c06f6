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
  // That list is always today's.
  const isUpgrade = useMatch('/permissions/upgrade') !== null;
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
          ...(hasRuleChanges && { '/permissions/upgrade': 'Upgrade' }),
        }}
      >
        {!isUpgrade && <MomentBar />}
        {(isUpgrade || !timeProblem(time)) && (
          <Suspense fallback={<Loading />}>
            <Routes>
              <Route index element={<AccessTab />} />
              <Route path="grants" element={<GrantsTab />} />
              <Route path="policy" element={<PolicyTab />} />
              <Route path="upgrade" element={<UpgradeTab />} />
              <Route path="*" element={<Navigate to="/permissions" replace />} />
            </Routes>
          </Suspense>
        )}
      </SubPages>
    </Page>
  );
}
