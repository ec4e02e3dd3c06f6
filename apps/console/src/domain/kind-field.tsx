import { useId, type ReactNode } from 'react';
import { graphql } from '../api/graphql';
import { useApi } from '../api/hooks';
import { TextField } from '../forms/fields';
import type { FieldProps, Values } from '../forms/form';
import { clip } from '../ui';

const KINDS = graphql(`query CaseKinds { caseKinds }`);
const KINDS_NAMED = 3;

/** The `unit` of a label or a drill. It offers those in use, since a new name for an old kind flatters an estimate. */
export function KindField<V extends Values>(field: Omit<FieldProps<V>, 'label'>): ReactNode {
  const list = useId();
  const kinds = useApi(KINDS, {}, { live: false }).data?.caseKinds ?? [];
  const named = kinds.slice(0, KINDS_NAMED).map((kind) => `“${clip(kind, 40)}”`);
  const advice =
    named.length > 0
      ? `Choose one that is in use if it fits, such as ${named.join(', ')}.`
      : 'Such as “forged invoice”.';
  return (
    <div>
      <TextField<V>
        {...field}
        label="Kind of case"
        list={list}
        description={`${advice} It can never be erased, so name no person.`}
      />
      <datalist id={list}>
        {kinds.map((kind) => (
          <option key={kind} value={kind} />
        ))}
      </datalist>
    </div>
  );
}
