// Change control's state, and the dialogs that write it into the policy.
import { Fragment, type ReactNode } from 'react';
import { useChangeControl, type ChangeControl } from '../../session/change-control';
import { useApi } from '../../api/hooks';
import { Who } from '../../domain/who';
import { dialog, DialogButton, type Dialog } from '../../forms/dialog';
import { CheckboxField, NumberField } from '../../forms/fields';
import { useSession } from '../../session/session';
import { Card, count, Facts, Loaded } from '../../ui';
import { POLICY, type Policy } from '../permissions/policy-query';
import { SET_POLICY } from '../permissions/set-policy';

const APPROVERS_SHOWN = 30;
const ALONE =
  'One person can still halt, suspend, freeze a tree, add a grant that denies and end one that allows, and lift their own stop.';

export function ControlCard(): ReactNode {
  return (
    <Loaded query={useChangeControl()} rows={2}>
      {({ changeControl }) => <State control={changeControl} />}
    </Loaded>
  );
}

function State({ control }: { control: ChangeControl }): ReactNode {
  const { enabled, people, signedIn, approvers } = control;
  const canOperate = useSession().can('operate');
  const policy = useApi(POLICY, {}, { enabled: canOperate }).data?.policy;
  return (
    <Card
      title={enabled ? `Change control is on: a change needs ${people} people` : 'Change control is off'}
      description={
        enabled
          ? `Its author is one of them. ${ALONE}`
          : 'One person alone can change anything that their role allows, such as giving anyone any access.'
      }
      actions={
        policy !== undefined &&
        (enabled ? (
          <>
            <DialogButton dialog={() => termsDialog(policy)}>Change the terms</DialogButton>
            <DialogButton dialog={() => offDialog(policy)}>Turn off</DialogButton>
          </>
        ) : (
          <DialogButton variant="filled" dialog={() => termsDialog(policy)}>
            Turn on
          </DialogButton>
        ))
      }
    >
      <Facts
        items={{
          [enabled ? 'Can approve' : 'Could approve']: (
            <>
              {approvers.slice(0, APPROVERS_SHOWN).map((id, index) => (
                <Fragment key={id}>
                  {index > 0 && ', '}
                  <Who id={id} />
                </Fragment>
              ))}
              {approvers.length > APPROVERS_SHOWN &&
                `, and ${count(approvers.length - APPROVERS_SHOWN)} more`}
              {approvers.length === 0 && 'Nobody'}
              {!enabled && approvers.length < people && '. Register a second admin or operator first.'}
            </>
          ),
          'Who counts':
            enabled &&
            (signedIn
              ? 'Only admins and operators who sign in through the identity provider.'
              : 'Admins and operators, by key or by sign-in. Docket cannot tell if one person holds two keys, unless both have that owner.'),
        }}
      />
    </Card>
  );
}

interface Terms {
  people?: number;
  signedIn?: boolean;
}

/** The terms are read from the policy whose version is sent, so that the two cannot be of different moments. */
function partsOf(policy: Policy): { terms: Terms; rest: object; expectedVersion: number } {
  const { changeControl: terms = {}, ...rest } = (policy?.document ?? {}) as { changeControl?: Terms };
  return { terms, rest, expectedVersion: policy?.version ?? 0 };
}

function termsDialog(policy: Policy): Dialog {
  const { terms, rest, expectedVersion } = partsOf(policy);
  const isOn = terms.people !== undefined;
  return dialog({
    id: isOn ? 'change the terms of change control' : 'turn on change control',
    title: isOn ? 'Change the terms of change control' : 'Turn on change control',
    description:
      !isOn && `From then on, administration needs approval, and so does turning this off again. ${ALONE}`,
    needsApproval: true,
    confirm: isOn ? 'Save' : 'Turn on',
    initial: { people: String(terms.people ?? 2), signedIn: terms.signedIn ?? false },
    fields: (form) => (
      <>
        <NumberField
          form={form}
          name="people"
          label="People for each change"
          description="Its author is one of them. There must be as many active admins and operators."
          whole
          min={2}
          max={10}
          data-autofocus
        />
        <CheckboxField
          form={form}
          name="signedIn"
          label="Count only people who sign in"
          description="Through the identity provider. Then nobody can approve their own change with a second key."
        />
      </>
    ),
    submit: ({ people, signedIn, reason }, send) =>
      send(SET_POLICY, {
        document: { ...rest, changeControl: { people: Number(people), signedIn } },
        reason,
        expectedVersion,
      }),
  });
}

function offDialog(policy: Policy): Dialog {
  const { rest, expectedVersion } = partsOf(policy);
  return dialog({
    id: 'turn off change control',
    title: 'Turn off change control?',
    description:
      'One person alone could then change anything that their role allows. Reports show each such change.',
    needsApproval: true,
    confirm: 'Turn off',
    danger: true,
    submit: ({ reason }, send) => send(SET_POLICY, { document: rest, reason, expectedVersion }),
  });
}
