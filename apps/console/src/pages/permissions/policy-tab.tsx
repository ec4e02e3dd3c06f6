import { Button } from '@mantine/core';
import { useMemo, type ReactNode } from 'react';
import { Link } from 'react-router';
import { useApi } from '../../api/hooks';
import { activityPath } from '../../domain/activity';
import { Who } from '../../domain/who';
import { useDraft } from '../../forms/drafts';
import { useSession } from '../../session/session';
import { Card, DataTable, Empty, Loaded, Prose, Time } from '../../ui';
import { CodeArea } from './code-area';
import { useMoment } from './moment';
import { PolicyEditor } from './policy-editor';
import { POLICY, POLICY_RULES, type Draft, type Policy } from './policy-query';
import { toText } from './policy-text';

export default function PolicyTab(): ReactNode {
  const [draft, onDraft] = useDraft<Draft>('policy');
  const at = useMoment();
  const mayEdit = useSession().can('operate') && !at;
  return (
    <Loaded query={useApi(POLICY, { at }, { live: !at })} rows={8}>
      {({ policy }) =>
        draft && mayEdit ? (
          <PolicyEditor policy={policy} draft={draft} onDraft={onDraft} />
        ) : (
          <PolicyView
            policy={policy}
            isPast={at !== undefined}
            onEdit={mayEdit ? (text) => onDraft({ text, base: policy }) : undefined}
          />
        )
      }
    </Loaded>
  );
}

interface ViewProps {
  policy: Policy;
  isPast: boolean;
  onEdit?: (text: string) => void;
}

function PolicyView({ policy, isPast, onEdit }: ViewProps): ReactNode {
  const text = useMemo(() => toText(policy?.document ?? {}), [policy]);
  if (!policy) {
    return (
      <Card>
        <Empty
          title="No policy"
          action={onEdit && <Button onClick={() => onEdit('')}>Write a policy</Button>}
        >
          Without one, grants alone decide. A policy says what a tree may become, what sessions remember, how
          much may be spent, and which proposals need the approval of monitors or a person.
        </Empty>
      </Card>
    );
  }
  const { savedBy, savedByName, savedAt, reason } = policy;
  return (
    <>
      <Card
        title={isPast ? 'The policy that was in force' : 'The policy in force'}
        description={
          <>
            <Who id={savedBy} name={savedByName} /> saved it on <Time value={savedAt} />
            {reason ? (
              <>
                : <Prose text={reason} limit={300} />
              </>
            ) : (
              '.'
            )}
          </>
        }
        actions={
          <>
            <Link to={activityPath({ kind: 'POLICY' })}>What changed</Link>
            {onEdit && (
              <Button variant="default" onClick={() => onEdit(text)}>
                Edit policy
              </Button>
            )}
          </>
        }
        flush
      >
        <RulesInWords version={policy.version} />
      </Card>
      <Card title="As it was written" flush>
        <CodeArea label="Policy" text={text} />
      </Card>
    </>
  );
}

function RulesInWords({ version }: { version: number }): ReactNode {
  return (
    <Loaded query={useApi(POLICY_RULES, { at: { position: version } }, { live: false })} rows={3}>
      {({ policyRules }) => (
        <DataTable
          label="Rules of the policy"
          rows={policyRules}
          rowKey={(_, index) => index}
          columns={[
            { header: 'Rule', width: '26%', cell: ({ title }) => <Prose text={title} limit={200} /> },
            { header: 'What it does', cell: ({ says }) => <Prose text={says} /> },
          ]}
          empty={<Empty title="It has no rules">Grants alone decide.</Empty>}
        />
      )}
    </Loaded>
  );
}
