// What a requested change does.
import { useState, type ReactNode } from 'react';
import { graphql } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { Badge, changeOf, count, Difference, JsonView, Loaded, Prose } from '../../ui';
import { useFold } from '../../ui/folds';
import type { Request } from './request-query';
import './changes.css';

const STEPS = graphql(`query RequestedSteps($id: ID!) { changeRequest(id: $id) { steps } }`);

const PAGE = 50;
const ACTIONS = { ADD: ['good', 'Add'], UPDATE: ['warn', 'Change'], END: ['bad', 'End'] } as const;
/** For the steps whose line leaves out a document, where it is in their content. */
const DOCUMENTS: Partial<Record<string, string>> = { TreeCreated: 'value', CardSet: 'card' };

export function Steps({
  request: { id, changes, difference, texts, onBehalfOf, records, statement, notes },
}: {
  request: Request;
}): ReactNode {
  const [shown, setShown] = useState(PAGE);
  const showMore = (): void => setShown(shown + 4 * PAGE);
  useFold(changes.length > shown, showMore);
  if (changes.length === 0) return <p className="muted">Retention has dropped its steps.</p>;
  return (
    <div className="stack">
      <ul className="change-steps" aria-label="Steps">
        {changes.slice(0, shown).map((step, index) => (
          <Step key={index} step={step}>
            {DOCUMENTS[step.type] && (
              <StepDocument id={id} index={index} field={DOCUMENTS[step.type] ?? ''} />
            )}
          </Step>
        ))}
      </ul>
      {changes.length > shown && (
        <button type="button" className="link-button" onClick={showMore}>
          Show more ({count(changes.length - shown)} left)
        </button>
      )}
      {difference && <Difference changes={difference.changes.map(changeOf)} total={difference.changeCount} />}
      <ToErase label="Texts to erase" lines={texts} />
      <ToErase
        label="Ids to erase"
        lines={onBehalfOf?.map((each) => `All that was done on behalf of ${each}`)}
      />
      <ToErase label="Records to erase" lines={records?.map((each) => `All that ${each} ever held`)} />
      {statement && (
        <details>
          <summary>The statement for the person</summary>
          <Prose text={statement} />
        </details>
      )}
      {notes.map((note, index) => (
        <p key={index} className="flips-caveat">
          <Prose text={note} />
        </p>
      ))}
    </div>
  );
}

function ToErase({ label, lines }: { label: string; lines: string[] | null | undefined }): ReactNode {
  if (!lines?.length) return null;
  return (
    <ul className="change-lines" aria-label={label}>
      {lines.map((text, index) => (
        <li key={index} data-removes>
          <Prose text={text} />
        </li>
      ))}
    </ul>
  );
}

function Step({ step, children }: { step: Request['changes'][number]; children: ReactNode }): ReactNode {
  const [line = '', ...details] = step.summary.split('\n');
  const [tone, action] = ACTIONS[step.action];
  return (
    <li>
      <Badge tone={tone}>{action}</Badge>
      <div className="stack tight">
        <Prose text={line} />
        {details.length > 0 && (
          <ul className="change-lines">
            {details.map((detail, index) => (
              <li key={index} data-removes={detail.startsWith('remove') || undefined}>
                <Prose text={detail} />
              </li>
            ))}
          </ul>
        )}
        {children}
      </div>
    </li>
  );
}

function StepDocument({ id, index, field }: { id: string; index: number; field: string }): ReactNode {
  return (
    <Loaded query={useApi(STEPS, { id }, { live: false })} rows={1}>
      {({ changeRequest }) => {
        const step = changeRequest?.steps[index] as { content?: Record<string, unknown> } | undefined;
        return <JsonView label={`Its ${field}`} value={step?.content?.[field] ?? null} />;
      }}
    </Loaded>
  );
}

/** They can run to megabytes, so they are fetched only when asked for. */
export function RecordedSteps({ id }: { id: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const query = useApi(STEPS, { id }, { live: false, enabled: isOpen });
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>The steps as JSON</summary>
      {isOpen && (
        <Loaded query={query} rows={2}>
          {({ changeRequest }) => <JsonView label="The steps" value={changeRequest?.steps ?? []} />}
        </Loaded>
      )}
    </details>
  );
}
