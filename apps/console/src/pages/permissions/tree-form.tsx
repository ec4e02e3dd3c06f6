import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { graphql } from '../../api/graphql';
import { nodeAddress } from '../../domain/trees';
import { dialog, DialogButton, type Dialog } from '../../forms/dialog';
import { TextField } from '../../forms/fields';
import { JsonField, readJson } from '../../forms/json-field';
import { TREE_EXAMPLE } from './examples';

const CREATE = graphql(
  `mutation CreateTree($name: ID!, $value: JSON!) { createTree(name: $name, value: $value) { name } }`,
);

export function NewTreeButton(): ReactNode {
  const navigate = useNavigate();
  const describe = (): Dialog =>
    dialog({
      id: 'new tree',
      title: 'New tree',
      description:
        'A JSON document that agents share. From then on it changes only by a proposal or an operator’s order. It can be frozen, but not removed.',
      needsApproval: true,
      confirm: 'Create tree',
      reason: false,
      size: 'lg',
      initial: { name: '', value: '' },
      uniqueField: 'name',
      fields: (form) => (
        <>
          <TextField
            form={form}
            name="name"
            label="Name"
            description="It can never be erased, so name no person."
            data-autofocus
          />
          <JsonField
            form={form}
            name="value"
            label="Its first value, as JSON"
            description="Write {} for an empty tree."
            example={TREE_EXAMPLE}
          />
        </>
      ),
      submit: ({ name, value }, send) => send(CREATE, { name: name.trim(), value: readJson(value) }),
      onDone: ({ createTree }) => navigate(nodeAddress(createTree.name)),
    });
  return <DialogButton dialog={describe}>New tree</DialogButton>;
}
