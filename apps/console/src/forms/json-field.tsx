import { Button, type TextareaProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { LongTextField, type Props } from './fields';
import type { Values } from './form';
import { jsonProblem, readJson } from './json';

export { readJson };

type JsonFieldProps<V extends Values> = Props<V, TextareaProps, unknown> & {
  /** Offered while the field is empty. */
  example?: unknown;
};

/** Its value is text, for `readJson`. */
export function JsonField<V extends Values>({ example, check, ...field }: JsonFieldProps<V>): ReactNode {
  const { form, name } = field;
  const isEmpty = String(form.values[name]).trim() === '';
  const fillIn = (): void => {
    form.setFieldValue(name, JSON.stringify(example, null, 2) as never);
    form.getInputNode(name)?.focus();
  };
  return (
    <div>
      <LongTextField<V>
        className="code-field"
        rows={6}
        spellCheck={false}
        {...field}
        check={(text) => jsonProblem(text) ?? check?.(readJson(text))}
      />
      {example !== undefined && isEmpty && (
        <Button variant="light" size="compact-sm" mt={6} onClick={fillIn}>
          Start from an example
        </Button>
      )}
    </div>
  );
}
