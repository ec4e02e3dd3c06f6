// A form whose fields check themselves, in a dialog or on a page.
import { useForm, type UseFormReturnType } from '@mantine/form';
import { useLayoutEffect, useState, type ReactNode, type SyntheticEvent } from 'react';
import { ApiError } from '../api/request';

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- As @mantine/form has it.
export type Values = Record<string, any>;

/** A problem in plain words, or nothing. */
export type Problem = string | false | null | undefined;
export type Problems<V> = { [Name in keyof V]?: Problem };

export type Form<V extends Values> = UseFormReturnType<V> & {
  /** Of the fields that are on the screen. One that is not shown is not checked. */
  checks: Map<string, () => Problem>;
};

export interface FormOptions<V> {
  initial: V;
  /** For what no field can tell by itself. */
  validate?: (values: V) => Problems<V>;
  onChange?: (values: V) => void;
}

export function useFields<V extends Values>({ initial, validate, onChange }: FormOptions<V>): Form<V> {
  const [checks] = useState(() => new Map<string, () => Problem>());
  const form = useForm<V>({
    initialValues: initial,
    onValuesChange: onChange,
    validate(values) {
      const own = [...checks].map(([name, check]) => [name, check()] as const).filter(([, found]) => found);
      if (own.length > 0) return Object.fromEntries(own);
      return Object.fromEntries(Object.entries(validate?.(values) ?? {}).filter(([, found]) => found));
    },
  });
  return { ...form, checks };
}

export interface FieldProps<V extends Values> {
  form: Form<V>;
  name: keyof V & string;
  label: string;
  /** A field must be filled in unless it says this, which its label then shows. */
  optional?: boolean;
}

/** Gives an input its props, and has it checked for as long as it is shown. */
export function useField<V extends Values, Value>(
  { form, name, label, optional }: FieldProps<V>,
  check?: (value: Value) => Problem,
  whenEmpty = 'Fill this in.',
): ReturnType<Form<V>['getInputProps']> & { label: string } {
  useLayoutEffect(() => {
    form.checks.set(name, () => {
      const value = form.getValues()[name] as Value;
      return String(value ?? '').trim() === '' ? !optional && whenEmpty : check?.(value);
    });
    return () => void form.checks.delete(name);
  });
  return { ...form.getInputProps(name), label: optional ? `${label} (optional)` : label };
}

/** A list takes in what is being typed only as it loses the focus. */
export function commitTyping(): void {
  const focused = document.activeElement;
  if (!(focused instanceof HTMLInputElement)) return;
  focused.blur();
  focused.focus();
}

/** Checks every field. If one is wrong, it says so there and takes the focus. */
export function checkFields<V extends Values>(form: Form<V>): boolean {
  commitTyping();
  const names = Object.keys(form.validate().errors);
  focusFirst(names);
  return names.length === 0;
}

function focusFirst(names: string[]): void {
  const scope = document.querySelector('[role=dialog] form') ?? document;
  const field = [...scope.querySelectorAll<HTMLElement>('[data-path]')].find(({ dataset }) =>
    names.includes(dataset.path ?? ''),
  );
  (field?.querySelector('input') ?? field)?.focus();
}

/**
 * Puts each of the server's issues beside the field that its path names. `aliases` gives the field for a name that
 * only the API uses. Tells whether every issue found a field.
 */
export function showIssues<V extends Values>(
  form: Form<V>,
  error: Error,
  aliases: Record<string, keyof V & string> = {},
): boolean {
  const issues = error instanceof ApiError ? error.issues : [];
  const errors: Record<string, string> = {};
  const placed = issues.filter(({ path, message }) => {
    const names = path.map((part) => (Object.hasOwn(aliases, part) ? aliases[part] : undefined) ?? `${part}`);
    const at = names.findIndex((name) => form.checks.has(name));
    const name = names[at];
    if (name === undefined) return false;
    const within = path.slice(at + 1).map((part) => (typeof part === 'number' ? `item ${part + 1}` : part));
    const text = within.length > 0 ? `At ${within.join(' › ')}: ${message}` : message;
    errors[name] = `${errors[name] ?? ''} ${asSentence(text)}`.trim();
    return true;
  });
  form.setErrors(errors);
  focusFirst(Object.keys(errors));
  return placed.length > 0 && placed.length === issues.length;
}

function asSentence(text: string): string {
  const whole = /^(is|must|has|needs|cannot|may) /.test(text) ? `This ${text}` : text;
  return whole.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase()).replace(/(?<![.?!])$/, '.');
}

interface FormProps<V extends Values> {
  form: Form<V>;
  /** Called only with values that passed, whether by the button, Enter or Ctrl+Enter. */
  onSubmit: (values: V) => void;
  className?: string;
  children: ReactNode;
}

export function CheckedForm<V extends Values>({
  form,
  onSubmit,
  className = 'stack',
  children,
}: FormProps<V>): ReactNode {
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    event.stopPropagation();
    if (checkFields(form)) onSubmit(form.getValues());
  };
  return (
    <form
      noValidate
      className={className}
      onSubmit={submit}
      onKeyDown={(event) => {
        if (event.key === 'Enter' && (event.ctrlKey || event.metaKey) && !event.repeat) submit(event);
      }}
    >
      {children}
    </form>
  );
}
