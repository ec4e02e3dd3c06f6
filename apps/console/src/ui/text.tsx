import { Button, CopyButton } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { reveal } from '../../../../libs/json/src/unseen';
import { useFold } from './folds';
import { count } from './format';

const STEP = 20_000;
const SPELLED_OUT = /(⟨U\+[0-9A-F]{4,6}⟩)/;

/** The start of a text of any length, for a table's cell or a title. */
export function clip(text: string, length = 120): string {
  return reveal(text, length) + (text.length > length ? '…' : '');
}

/** A JSON value for a sentence or a cell. A text is quoted, so that it cannot pass for the words around it. */
export function valueInLine(value: unknown, length = 120): string {
  return clip(JSON.stringify(value), length);
}

/** Makes the characters that have been spelled out stand out. */
export function Marked({ text }: { text: string }): ReactNode {
  return text.split(SPELLED_OUT).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <mark key={index} dir="ltr" title="A character that would be invisible, or pass for a space">
        {part}
      </mark>
    ),
  );
}

/** Text that someone else wrote, of any length. Nothing in it is hidden, and nothing in it is markup. */
export function Prose({ text, limit = 600 }: { text: string; limit?: number }): ReactNode {
  const [extra, setExtra] = useState(0);
  const left = text.length - limit - extra;
  const showMore = (): void => setExtra(extra + STEP);
  useFold(left > 0, showMore);
  return (
    <span className="prose">
      <bdi>
        <Marked text={reveal(text, limit + extra)} />
      </bdi>
      {left > 0 && (
        <button type="button" className="link-button" onClick={showMore}>
          … {count(left)} more characters
        </button>
      )}
    </span>
  );
}

/** A command, a key or a hash, with a button that copies it. */
export function Snippet({ text, label }: { text: string; label: string }): ReactNode {
  return (
    <div className="snippet">
      <pre>{text}</pre>
      {/* A page on plain HTTP may not write to the clipboard. */}
      {isSecureContext && (
        <CopyButton value={text}>
          {({ copied, copy }) => (
            <Button variant="default" size="compact-xs" aria-label={`Copy ${label}`} onClick={copy}>
              {copied ? 'Copied' : 'Copy'}
            </Button>
          )}
        </CopyButton>
      )}
    </div>
  );
}
