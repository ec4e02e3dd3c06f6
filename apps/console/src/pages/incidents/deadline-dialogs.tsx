import type { ReactNode } from 'react';
import { graphql, type Schema } from '../../api/graphql';
import { dialog, type Dialog } from '../../forms/dialog';
import { RadioField, SelectField, TextField } from '../../forms/fields';
import type { Form } from '../../forms/form';
import { TimeField } from '../../forms/time-field';
import { writeTime } from '../../forms/times';
import { clip, Time } from '../../ui';
import { timeZone } from '../../ui/time';
import type { Incident } from './incident-query';

const ASSESS = graphql(`
  mutation AssessIncident($id: ID!, $seriousness: Seriousness!, $awareAt: DateTime, $role: ActRole, $reason: String!, $version: Position) {
    assessIncident(incident: $id, seriousness: $seriousness, awareAt: $awareAt, role: $role, reason: $reason, expectedVersion: $version) { id }
  }
`);
const NOTIFY = graphql(`
  mutation RecordNotification($id: ID!, $input: NotificationInput!, $version: Position) {
    recordNotification(incident: $id, input: $input, expectedVersion: $version) { id }
  }
`);
const CORRECT = graphql(`
  mutation CorrectNotification($id: ID!, $position: Position!, $input: NotificationCorrectionInput!, $reason: String!, $version: Position) {
    correctNotification(incident: $id, notification: $position, input: $input, reason: $reason, expectedVersion: $version) { id }
  }
`);
const WITHDRAW = graphql(`
  mutation WithdrawNotification($id: ID!, $position: Position!, $reason: String!, $version: Position) {
    withdrawNotification(incident: $id, notification: $position, reason: $reason, expectedVersion: $version) { id }
  }
`);

export const SERIOUSNESS: Record<Schema<'Seriousness'>, string> = {
  NOT_SERIOUS: 'Not serious (no deadline)',
  SERIOUS: 'Serious harm, or a breach of rights (15 days)',
  DEATH: 'A person died (10 days)',
  WIDESPREAD: 'A widespread infringement (2 days)',
  CRITICAL_INFRASTRUCTURE: 'Critical infrastructure disrupted (2 days)',
};
export const RECIPIENTS: Record<Schema<'Recipient'>, string> = {
  AUTHORITY: 'A market surveillance authority',
  PROVIDER: 'The provider of the AI system',
  OTHER: 'Someone else',
};
export const ROLES: Record<Schema<'ActRole'>, string> = {
  DEPLOYER: "The deployer: we use someone else's system",
  PROVIDER: 'The provider: the system is our own',
};
const EXTENTS = { complete: 'A complete report', incomplete: 'A first, incomplete report' };

export type Notification = Incident['notifications'][number];
type Told = Record<'name' | 'recipient' | 'notifiedAt' | 'extent' | 'reference', string>;

export function assessDialog({ id, version, seriousness, awareAt, role, openedAt }: Incident): Dialog {
  return dialog({
    id: `assess incident ${id}`,
    title: `How serious is incident ${id}?`,
    description: (
      <>
        This sets the deadline for telling an authority, by Article 73 of the EU AI Act. Where several apply,
        choose the one with the fewest days. The incident was opened on <Time value={openedAt} />.
      </>
    ),
    confirm: 'Assess',
    initial: { seriousness: seriousness ?? '', awareAt: awareAt ?? '', role: role ?? '' },
    fields: (form) => (
      <>
        <SelectField
          form={form}
          name="seriousness"
          label="Seriousness"
          options={SERIOUSNESS}
          data-autofocus
        />
        <TimeField
          form={form}
          name="awareAt"
          label="When you became aware"
          description="The days are counted from this."
          dayMeans="start"
        />
        <SelectField
          form={form}
          name="role"
          label="Your role under the Act"
          description="Unless you are the provider, a serious incident must be told to the provider too."
          options={ROLES}
          optional={!role}
        />
      </>
    ),
    submit: (values, send) =>
      send(ASSESS, {
        ...values,
        seriousness: values.seriousness as Schema<'Seriousness'>,
        role: (values.role || undefined) as Schema<'ActRole'> | undefined,
        id,
        version,
      }),
  });
}

export function notifyDialog({ id, version }: Incident): Dialog {
  return dialog({
    id: `record a notification of incident ${id}`,
    title: `Record that you told someone of incident ${id}`,
    confirm: 'Record',
    reason: false,
    initial: { name: '', recipient: '', notifiedAt: '', extent: '', reference: '' },
    fields: (form) => <ToldFields form={form} />,
    submit(values, send) {
      const { reference, ...input } = inputFrom(values);
      return send(NOTIFY, { id, input: { ...input, reference: reference || undefined }, version });
    },
  });
}

export function correctDialog({ id, version }: Incident, notification: Notification): Dialog {
  const { position, name, recipient, notifiedAt, complete, reference } = notification;
  const initial: Told = {
    name,
    recipient,
    notifiedAt,
    extent: complete ? 'complete' : 'incomplete',
    reference: reference ?? '',
  };
  const now = new Date().toISOString();
  const changesIn = (values: Told): Schema<'NotificationCorrectionInput'> => {
    const before: Record<string, unknown> = inputFrom(initial, now);
    return Object.fromEntries(
      Object.entries(inputFrom(values, now)).filter(([part, value]) => value !== before[part]),
    );
  };
  return dialog({
    id: `correct notification ${position}`,
    title: `Correct a notification of incident ${id}`,
    description:
      'Change what was wrong. The deadline is judged by the corrected facts, and the first record stays in view.',
    quotesContent: true,
    confirm: 'Correct',
    initial,
    fields: (form) => <ToldFields form={form} />,
    validate: (values) => ({
      name: Object.keys(changesIn(values)).length === 0 && 'Nothing has been changed yet.',
    }),
    submit: (values, send) =>
      send(CORRECT, { id, position, input: changesIn(values), reason: values.reason, version }),
  });
}

export function withdrawDialog(
  { id, version }: Incident,
  { position, name, notifiedAt }: Notification,
): Dialog {
  return dialog({
    id: `withdraw notification ${position}`,
    title: `Withdraw a notification of incident ${id}?`,
    description: (
      <>
        The notification to <bdi>{clip(name)}</bdi> of <Time value={notifiedAt} /> will no longer count toward
        the deadline. It stays in view, marked as withdrawn. Do this if it was never sent, or was recorded
        twice.
      </>
    ),
    quotesContent: true,
    confirm: 'Withdraw',
    danger: true,
    submit: ({ reason }, send) => send(WITHDRAW, { id, position, reason, version }),
  });
}

function ToldFields<V extends Told>({ form }: { form: Form<V> }): ReactNode {
  return (
    <>
      <TextField form={form} name="name" label="Who was told" maxLength={200} data-autofocus />
      <SelectField
        form={form}
        name="recipient"
        label="Who they are"
        description="Only an authority meets the deadline."
        options={RECIPIENTS}
      />
      <TimeField
        form={form}
        name="notifiedAt"
        label="When they were told"
        description="Today's date means now."
        dayMeans="end"
      />
      <RadioField form={form} name="extent" label="What they were sent" options={EXTENTS} />
      <TextField form={form} name="reference" label="Their case number" maxLength={200} optional />
    </>
  );
}

/** Without `now`, the server's clock says what that is. */
function inputFrom(told: Told, now?: string): Schema<'NotificationInput'> {
  return {
    name: told.name.trim(),
    recipient: told.recipient as Schema<'Recipient'>,
    notifiedAt: sentAt(told.notifiedAt, now),
    complete: told.extent === 'complete',
    reference: told.reference.trim(),
  };
}

/** A day alone stands for its last moment, which flatters least. Today's has yet to come. */
function sentAt(time: string, now: string | undefined): string | undefined {
  const dayEndingAt = (end: string): string => writeTime(end, timeZone.get() === 'UTC', 'end');
  const day = dayEndingAt(time);
  if (day.length > 'YYYY-MM-DD'.length) return time;
  return dayEndingAt(new Date().toISOString()).startsWith(day)
    ? now
    : new Date(Date.parse(time) - 1).toISOString();
}
