import '@mantine/dates/styles.css';
import { ActionIcon, Popover, TextInput, type TextInputProps } from '@mantine/core';
import { DatePicker } from '@mantine/dates';
import { CalendarDays } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { useStore } from '../store';
import { timeZone } from '../ui/time';
import type { Props } from './fields';
import { useField, type Values } from './form';
import { readTime, writeTime, type DayMeans } from './times';

const ARROWS = {
  previousMonth: 'Previous month',
  nextMonth: 'Next month',
  previousYear: 'Previous year',
  nextYear: 'Next year',
  previousDecade: 'Previous decade',
  nextDecade: 'Next decade',
};

interface TimeOptions {
  /** What a day with no time stands for. Its end is the first moment of the next day. */
  dayMeans: DayMeans;
  /** For a time that is in UTC whatever zone the person has chosen. */
  utc?: boolean;
}

/** Why the value of a `TimeInput` cannot be used, if it cannot. */
export function timeProblem(value: string | undefined): string | undefined {
  if (!value) return undefined;
  const read = readTime(value, false, 'start');
  return 'problem' in read ? read.problem : undefined;
}

/** Its value is '' or, once it has passed, a time as the API takes it. */
export function TimeField<V extends Values>(props: Props<V, TextInputProps> & TimeOptions): ReactNode {
  const { form, name, label, optional, check, ...input } = props;
  const field = useField(
    { form, name, label, optional },
    (value: string) => timeProblem(value) ?? check?.(value),
  );
  return <TimeInput {...input} {...field} value={field.value as string} isLive />;
}

interface TimeInputProps extends TimeOptions, Omit<TextInputProps, 'value' | 'onChange' | 'label'> {
  label: string;
  value: string | undefined;
  /** Gets '', a time as the API takes it, or the very text if that is no time: see `timeProblem`. */
  onChange: (value: string) => void;
  /** Tells of each key, and not only of Enter, leaving the field and a day that is picked. */
  isLive?: boolean;
}

/**
 * A time that is typed or picked, for a filter or a form. The text is ours, since the library's own input puts the
 * last good date back in place of one that it cannot read.
 */
export function TimeInput(props: TimeInputProps): ReactNode {
  const { label, value = '', onChange, dayMeans, utc, isLive, description, error, ...input } = props;
  const chosenZone = useStore(timeZone);
  const zone = utc ? 'UTC' : chosenZone;
  const isUtc = zone === 'UTC';
  const box = useRef<HTMLInputElement>(null);
  const [isPicking, setPicking] = useState(false);
  // What was typed stands for as long as the value and the zone are those that it was typed for.
  const [typed, setTyped] = useState<{ text: string; value: string; zone: string }>();
  const isTyped = typed?.value === value && typed.zone === zone;
  if (typed && !isTyped && !isLive) setTyped(undefined);
  const text = isTyped ? typed.text : writeTime(value, isUtc, dayMeans);
  const read = readTime(text, isUtc, dayMeans);

  function take(next: string, isFinal: boolean): void {
    const found = readTime(next, isUtc, dayMeans);
    const meant = 'time' in found ? found.time : next.trim();
    setTyped({ text: next, value: isLive ? meant : value, zone });
    if ((isLive || isFinal) && meant !== value) onChange(meant);
  }

  function stopPicking(): void {
    setPicking(false);
    box.current?.focus();
  }

  const shown = 'time' in read ? writeTime(read.time, isUtc, dayMeans) : '';
  const day = shown.slice(0, 10) || undefined;
  const meaning = `${dayMeans === 'end' ? 'end (24:00)' : 'start (00:00)'}`;
  const hint =
    'problem' in read
      ? `A day alone means its ${meaning}, ${zone}.`
      : read.isDayAlone
        ? `The ${meaning} of that day, ${zone}.`
        : `${shown}, ${zone}.`;
  return (
    <TextInput
      autoComplete="off"
      placeholder="YYYY-MM-DD hh:mm"
      {...input}
      ref={box}
      label={label}
      description={
        <>
          {description} {hint}
        </>
      }
      error={error ?? (!isLive && text === value && timeProblem(value))}
      value={text}
      onChange={({ target }) => take(target.value, false)}
      onBlur={() => isTyped && take(text, true)}
      onKeyDown={({ key, target }) =>
        key === 'Enter' && target === box.current && isTyped && take(text, true)
      }
      rightSection={
        <Popover opened={isPicking} onDismiss={stopPicking} position="bottom-end" shadow="md" trapFocus>
          <Popover.Target>
            <ActionIcon
              variant="subtle"
              color="gray"
              aria-label="Pick a day"
              onClick={() => setPicking(!isPicking)}
            >
              <CalendarDays size={16} aria-hidden />
            </ActionIcon>
          </Popover.Target>
          <Popover.Dropdown
            // Escape then closes the calendar, and not the dialog around it.
            onFocus={({ target }) => target.setAttribute('data-mantine-stop-propagation', 'true')}
          >
            <DatePicker
              ariaLabels={ARROWS}
              weekendDays={[]}
              highlightToday
              hideOutsideDates
              defaultDate={day}
              value={day ?? null}
              onChange={(picked) => {
                if (picked) take(picked + shown.slice(10), true);
                stopPicking();
              }}
            />
          </Popover.Dropdown>
        </Popover>
      }
    />
  );
}

/** For a row of filters, so that its fields stand level. */
export const HINT_BELOW: TextInputProps['inputWrapperOrder'] = ['label', 'input', 'description', 'error'];
