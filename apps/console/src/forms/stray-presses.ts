import { useWindowEvent } from '@mantine/hooks';
import { useRef } from 'react';

/** Held down, these are meant to go on from one thing to the next. */
const MOVING_KEYS = /^(Tab|j|k|Arrow.*|Page.*)$/;

/**
 * A dialog that opens or closes puts something new under a key that is still held, or under the second half of a
 * double click. Such a press is dropped, since nobody aimed it there.
 */
export function useDropStrayPresses(): void {
  const first = useRef<{ key?: EventTarget | null; click?: Element | null }>({});
  const drop = (event: Event): void => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  useWindowEvent(
    'keydown',
    (event) => {
      if (!event.repeat) first.current.key = event.target;
      else if (event.target !== first.current.key && !MOVING_KEYS.test(event.key)) drop(event);
    },
    true,
  );
  useWindowEvent(
    'click',
    (event) => {
      const control = (event.target as Element).closest('a, button');
      if (event.detail <= 1) first.current.click = control;
      else if (control && control !== first.current.click) drop(event);
    },
    true,
  );
}
