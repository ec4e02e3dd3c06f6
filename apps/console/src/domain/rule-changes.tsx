import { useLocalStorage } from '@mantine/hooks';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql } from '../api/graphql';
import { useApi } from '../api/hooks';
import { useSession } from '../session/session';
import { plural } from '../ui';
import { Banner } from './banner';

const COUNTS = graphql(`
  query RuleChangeCounts { ruleChanges(first: 0) { adoptedAt total refused } }
`);

export function useRuleChangeCounts(): { adoptedAt: number; total: number; refused: number } | undefined {
  const { can } = useSession();
  return useApi(COUNTS, {}, { enabled: can('investigate') }).data?.ruleChanges;
}

/** One for rules that are refused stays until they are written again. */
export function RuleChangesBanner(): ReactNode {
  const counts = useRuleChangeCounts();
  const [seen, setSeen] = useLocalStorage<number | null>({
    key: `docket.upgradeSeen.${useSession().workspace.name}`,
    defaultValue: null,
    getInitialValueInEffect: false,
  });
  if (!counts || counts.total === 0 || (counts.refused === 0 && seen === counts.adoptedAt)) return null;
  const { adoptedAt, total, refused } = counts;
  return (
    <Banner
      tone={refused > 0 ? 'bad' : 'warn'}
      icon={TriangleAlert}
      title={`The upgrade changed the meaning of ${plural(total, 'rule')}.`}
    >
      {refused > 0 &&
        `Until someone rewrites ${plural(refused, 'invalid rule')}, whatever falls under one is denied. `}
      <Link to="/permissions/upgrade">See which</Link>
      {refused === 0 && (
        <>
          {' · '}
          <button type="button" className="link-button" onClick={() => setSeen(adoptedAt)}>
            Hide this
          </button>
        </>
      )}
    </Banner>
  );
}
