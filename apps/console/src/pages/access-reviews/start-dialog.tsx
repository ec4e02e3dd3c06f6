import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { graphql, type Schema } from '../../api/graphql';
import { usePrincipals } from '../../api/principals';
import { dialog, DialogButton, type Dialog } from '../../forms/dialog';
import { ChoicesField, ListField, NumberField, TextField } from '../../forms/fields';

const START = graphql(`
  mutation StartAccessReview($title: String!, $holders: [ID!], $resource: String, $kinds: [AccessRowKind!], $unusedDays: Int) {
    startAccessReview(title: $title, holders: $holders, resource: $resource, kinds: $kinds, unusedDays: $unusedDays) { id }
  }
`);

const KINDS: Record<Schema<'AccessRowKind'>, string> = {
  ALLOW: 'Grants that allow',
  DENY: 'Grants that deny',
  ROLE: 'Roles',
};

export function StartReviewButton(): ReactNode {
  const navigate = useNavigate();
  const principals = usePrincipals().data ?? [];
  const holders = new Set(
    principals.flatMap(({ id, groups }) => [id, ...groups.map((name) => `group:${name}`)]),
  );
  const describe = (): Dialog =>
    dialog({
      id: 'start an access review',
      title: 'Start an access review',
      description: 'It lists the grants and roles that are held now. Nothing ends until you close it.',
      confirm: 'Start review',
      size: 'lg',
      reason: false,
      initial: {
        title: '',
        kinds: Object.keys(KINDS) as Schema<'AccessRowKind'>[],
        holders: [] as string[],
        resource: '',
        unusedDays: '90',
      },
      fields: (form) => (
        <>
          <TextField
            form={form}
            name="title"
            label="Title"
            placeholder="First quarter"
            maxLength={200}
            data-autofocus
          />
          <ChoicesField form={form} name="kinds" label="What to review" options={KINDS} />
          <ListField
            form={form}
            name="holders"
            label="Only these holders"
            description="Agents, staff or group:NAME. Everyone, if you leave it empty."
            data={[...holders]}
            optional
          />
          <TextField
            form={form}
            name="resource"
            label="Only grants on"
            description="A tool or a part of a tree, such as tool:pay or tree:plan/tasks."
            optional
          />
          <NumberField
            form={form}
            name="unusedDays"
            label="Days without use before a grant is flagged"
            whole
            min={1}
            max={3650}
          />
        </>
      ),
      submit: ({ title, kinds, holders: chosen, resource, unusedDays }, send) =>
        send(START, {
          title: title.trim(),
          kinds,
          holders: chosen,
          resource: resource.trim() || undefined,
          unusedDays: Number(unusedDays),
        }),
      onDone: ({ startAccessReview }) => navigate(`/access-reviews/${startAccessReview.id}`),
    });
  return (
    <DialogButton variant="filled" dialog={describe}>
      Start a review
    </DialogButton>
  );
}
