// The three ways to name a person, for gathering their data and for erasing it.
import type { ReactNode } from 'react';
import { LongTextField } from '../../forms/fields';
import type { Form } from '../../forms/form';

export type TypedPerson = Record<'texts' | 'onBehalfOf' | 'records', string>;

export const NOBODY: TypedPerson = { texts: '', onBehalfOf: '', records: '' };
export const NOT_NAMED = { texts: 'Write at least one name, address or number, or give an id or a record.' };

/** Takes a person from one tab to the next. The address and the browser's history would keep them. */
export const handedOver: { person?: TypedPerson } = {};

export function linesIn(typed: string): string[] {
  return typed
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => /[\p{L}\p{N}]/u.test(line));
}

interface Props<V extends TypedPerson> {
  form: Form<V>;
  textsLabel: string;
  /** What becomes of each. */
  effects: TypedPerson;
}

export function PersonFields<V extends TypedPerson>({ form, textsLabel, effects }: Props<V>): ReactNode {
  const shared = { form, optional: true, autoComplete: 'off', spellCheck: false };
  return (
    <>
      <LongTextField
        {...shared}
        name="onBehalfOf"
        label="Their ids"
        rows={1}
        description={`One to a line, exactly as agents give it. ${effects.onBehalfOf}`}
      />
      <LongTextField
        {...shared}
        name="records"
        label="Their records"
        rows={2}
        placeholder="tree:shop/users/u7"
        description={`One to a line. ${effects.records}`}
      />
      <LongTextField
        {...shared}
        name="texts"
        label={textsLabel}
        placeholder={'A name\nAn email address'}
        description={`One to a line. ${effects.texts}`}
      />
    </>
  );
}
