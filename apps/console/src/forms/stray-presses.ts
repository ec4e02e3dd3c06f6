import { useWindowEvent } from '@mantine/hooks';
import { useRef } from 'react';

/** Held down, these are meant to go on from one thing to the next. */
const MOVING_KEYS = /^(Tab|j|k|Arrow.*|Page.*)$/;
/** The same key again within this time is a double tap, and not yet typing. */
const DOUBLE_TAP_MS = 350;

/**
 * A dialog that opens or closes puts something new under a key that is still held, or under the second half of a
 * double click or a double tap. Such a press is dropped, since nobody aimed it there.
 */
export function useDropStrayPresses(): void {
  const first = useRef<{ key?: EventTarget | null; click?: Element | null }>({});
  const lastOnPage = useRef<KeyboardEvent>(undefined);
  const drop = (event: Event): void => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  useWindowEvent(
    'keydown',
    (event) => {
      if (event.repeat) {
        if (event.target !== first.current.key && !MOVING_KEYS.test(event.key)) drop(event);
        return;
      }
      const isInDialog = (event.target as Element).closest('[role=dialog]') !== null;
      if (isInDialog && isDoubleTap(lastOnPage.current, event)) return drop(event);
      first.current.key = event.target;
      lastOnPage.current = isInDialog ? undefined : event;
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

function isDoubleTap(earlier: KeyboardEvent | undefined, { key, timeStamp }: KeyboardEvent): boolean {
  return earlier?.key === key && timeStamp - earlier.timeStamp < DOUBLE_TAP_MS;
}
