// A page of statistics leads with the server's answer, and keeps the method one click away.
import type { ReactNode } from 'react';
import { Prose, type Tone } from '../ui';
import './answer.css';

interface AnswerProps {
  /** The first is the answer in one sentence. */
  paragraphs: string[];
  tone?: Tone;
  /** What can be done about it. */
  children?: ReactNode;
}

export function Answer({
  paragraphs: [lead = '', ...rest],
  tone = 'neutral',
  children,
}: AnswerProps): ReactNode {
  return (
    <div className="answer" data-tone={tone}>
      <p className="answer-lead">
        <Prose text={lead} />
      </p>
      {rest.map((text) => (
        <p key={text}>
          <Prose text={text} limit={2000} />
        </p>
      ))}
      {children}
    </div>
  );
}

export function Method({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <details className="method">
      <summary>{title}</summary>
      <div className="stack">{children}</div>
    </details>
  );
}
