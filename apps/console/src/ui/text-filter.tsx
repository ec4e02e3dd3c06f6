import { TextInput, type TextInputProps } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { useId, useState, type ReactNode } from 'react';

const TYPING_PAUSE_MS = 350;

interface TextFilterProps extends Omit<TextInputProps, 'value' | 'onChange'> {
  suggestions?: string[];
  value: string | undefined;
  onChange: (value: string) => void;
}

/** A field for a filter in the address. It takes effect once the typing pauses, on Enter, or when it is left. */
export function TextFilter({ suggestions, value = '', onChange, ...input }: TextFilterProps): ReactNode {
  const list = useId();
  const [draft, setDraft] = useState<string>();
  const search = useDebouncedCallback((typed: string) => onChange(typed.trim()), TYPING_PAUSE_MS);
  return (
    <>
      <TextInput
        {...input}
        list={suggestions && list}
        autoCapitalize="none"
        autoComplete="off"
        spellCheck={false}
        value={draft ?? value}
        onChange={({ target }) => {
          setDraft(target.value);
          search(target.value);
        }}
        onKeyDown={({ key }) => key === 'Enter' && search.flush()}
        onBlur={() => {
          search.flush();
          setDraft(undefined);
        }}
      />
      {suggestions && (
        <datalist id={list}>
          {suggestions.map((each) => (
            <option key={each} value={each} />
          ))}
        </datalist>
      )}
    </>
  );
}
