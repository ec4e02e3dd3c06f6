// Each field holds what was typed, and checks it when the form is sent.
import {
  Checkbox,
  NativeSelect,
  Radio,
  TagsInput,
  Textarea,
  TextInput,
  type CheckboxProps,
  type NativeSelectProps,
  type TagsInputProps,
  type TextareaProps,
  type TextInputProps,
} from '@mantine/core';
import type { ReactNode } from 'react';
import { useField, type FieldProps, type Problem, type Values } from './form';
import { numberProblem, type NumberRules } from './numbers';

export type Props<V extends Values, Input, Value = string> = FieldProps<V> &
  Omit<Input, 'form' | 'name' | 'label'> & {
    /** Runs only on a field that is filled in. */
    check?: (value: Value) => Problem;
  };

export function TextField<V extends Values>(props: Props<V, TextInputProps>): ReactNode {
  const { form, name, label, optional, check, ...input } = props;
  return <TextInput autoComplete="off" {...input} {...useField({ form, name, label, optional }, check)} />;
}

export function LongTextField<V extends Values>(props: Props<V, TextareaProps>): ReactNode {
  const { form, name, label, optional, check, ...input } = props;
  return <Textarea rows={3} {...input} {...useField({ form, name, label, optional }, check)} />;
}

/** Its value is text, which `Number` reads rightly once it has passed. */
export function NumberField<V extends Values>(props: Props<V, TextInputProps> & NumberRules): ReactNode {
  const { whole, min, max, check, ...field } = props;
  return (
    <TextField<V>
      inputMode={whole ? 'numeric' : 'decimal'}
      {...field}
      check={(text) => numberProblem(text, { whole, min, max }) ?? check?.(text)}
    />
  );
}

/** The words for each value. */
type Options = { options: Record<string, string> | { value: string; label: string }[] };

function listOf(options: Options['options']): { value: string; label: string }[] {
  return Array.isArray(options)
    ? options
    : Object.entries(options).map(([value, label]) => ({ value, label }));
}

/** With '' as its first value, nothing is preselected. */
export function SelectField<V extends Values>(props: Props<V, NativeSelectProps> & Options): ReactNode {
  const { form, name, label, optional, check, options, ...input } = props;
  const field = useField({ form, name, label, optional }, check, 'Choose one.');
  const data = listOf(options);
  const isBlankShown = (optional || field.value === '') && !data.some(({ value }) => value === '');
  const blank = isBlankShown ? [{ value: '', label: optional ? 'None' : 'Choose…' }] : [];
  return <NativeSelect {...input} {...field} data={[...blank, ...data]} />;
}

type GroupProps<V extends Values> = FieldProps<V> & Options & { description?: ReactNode };

export function RadioField<V extends Values>({ options, description, ...field }: GroupProps<V>): ReactNode {
  return (
    <Radio.Group description={description} {...useField(field, undefined, 'Choose one.')}>
      <div className="row choices">
        {listOf(options).map((option) => (
          <Radio key={option.value} {...option} />
        ))}
      </div>
    </Radio.Group>
  );
}

/** Its value is the list of what is ticked. */
export function ChoicesField<V extends Values>({ options, description, ...field }: GroupProps<V>): ReactNode {
  return (
    <Checkbox.Group description={description} {...useField(field, undefined, 'Choose at least one.')}>
      <div className="row choices">
        {listOf(options).map((option) => (
          <Checkbox key={option.value} {...option} />
        ))}
      </div>
    </Checkbox.Group>
  );
}

export function CheckboxField<V extends Values>(
  props: Omit<Props<V, CheckboxProps>, 'check' | 'optional'>,
): ReactNode {
  const { form, name, ...input } = props;
  return <Checkbox {...input} {...form.getInputProps(name, { type: 'checkbox' })} />;
}

/** A list of names. */
export function ListField<V extends Values>(props: Props<V, TagsInputProps, string[]>): ReactNode {
  const { form, name, label, optional, check, ...input } = props;
  return (
    <TagsInput
      limit={20}
      {...input}
      {...useField({ form, name, label, optional }, check, 'Give at least one.')}
    />
  );
}
