import { Alert, Button, Modal, Progress, Textarea } from '@mantine/core';
import { useDidUpdate } from '@mantine/hooks';
import { notifyManager } from '@tanstack/react-query';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { useLocation, useNavigate } from 'react-router';
import { cache, erasuresSeen } from '../api/cache';
import { ApiError } from '../api/request';
import { issuedKey } from './issued-key';
import { useSession } from '../session/session';
import { useStore } from '../store';
import { ApprovalNotice, isRefusedAlone, requestApproval, useIsAsking, type FiledRequest } from './approval';
import { begin, buttonsShown, editedNames, isSame, openDialog, type OpenDialog } from './dialog';
import { DialogBoundary } from './dialog-boundary';
import { ownerOf, warnBeforeLeaving } from './drafts';
import { CheckedForm, commitTyping, showIssues, useField, useFields, type Form, type Values } from './form';
import { useDropStrayPresses } from './stray-presses';
import './forms.css';

/** How long a dialog waits for the page behind it to catch up. */
const REFRESH_MS = 2000;

function wouldLoseSomething(open: OpenDialog): boolean {
  const { isPending, isInDoubt } = open.submission.state.get();
  return Boolean(isPending || isInDoubt || open.displaced?.length || editedNames(open).length);
}

warnBeforeLeaving(() => {
  const open = openDialog.get();
  return open !== undefined && wouldLoseSomething(open);
});

function refreshPage(): Promise<void> {
  return cache.invalidateQueries({ predicate: ({ meta }) => meta?.live === true || meta?.isStatus === true });
}

/** Resolves once the page has drawn what `refreshing` fetched, or has had its time. */
async function caughtUp(refreshing: Promise<unknown>, withinMs: number): Promise<void> {
  await Promise.race([refreshing, new Promise((resolve) => setTimeout(resolve, withinMs))]);
  await new Promise<void>((resolve) => notifyManager.schedule(resolve));
}

function close(open: OpenDialog): void {
  if (openDialog.get() !== open) return;
  openDialog.set(undefined);
  setTimeout(() => {
    if (openDialog.get() || document.activeElement !== document.body) return;
    const { opener } = open;
    (opener instanceof HTMLElement && opener.isConnected ? opener : document.querySelector('main'))?.focus({
      preventScroll: true,
    });
  });
}

/** Keeps what the person typed, except over a value that someone else has changed since. */
function startedAgain(open: OpenDialog): OpenDialog | undefined {
  const described = [open.describeAgain, ...buttonsShown]
    .map((describe) => describe())
    .find((each) => each?.id === open.dialog.id);
  if (!described) return undefined;
  const next = begin(described, open);
  const values = { ...next.initial };
  const displaced = [];
  for (const name of editedNames(open)) {
    if (isSame(open.initial[name], next.initial[name])) values[name] = open.values[name] as unknown;
    else displaced.push([open.values[name]].flat().join(', '));
  }
  return { ...next, values, displaced };
}

export function DialogHost(): ReactNode {
  useDropStrayPresses();
  const open = useStore(openDialog);
  const owner = ownerOf(useSession());
  const isAnothers = open !== undefined && open.owner !== owner;
  useEffect(() => {
    if (isAnothers) openDialog.set(undefined);
  }, [isAnothers]);
  if (!open || isAnothers) return null;
  return (
    <DialogBoundary key={open.serial} onClose={() => close(open)}>
      <ShownDialog open={open} />
    </DialogBoundary>
  );
}

function ShownDialog({ open }: { open: OpenDialog }): ReactNode {
  const { dialog, submission } = open;
  const { workspace } = useSession();
  const { isPending, isInDoubt, progress, error } = useStore(submission.state);
  const form = useFields({
    initial: open.values as Values & { reason: string },
    validate: dialog.validate,
    onChange: (values) => (open.values = values),
  });
  const isAsking = useIsAsking(open, form.values);
  const confirm = isAsking ? 'Ask for approval' : dialog.confirm;
  const reasonLabel = dialog.reason === false && !isAsking ? undefined : dialog.reason || 'Reason';
  const navigate = useNavigate();
  const [isAskingToLeave, setAskingToLeave] = useState(false);
  const [placedError, setPlacedError] = useState<Error>();
  const [restart, setRestart] = useState<'under way' | 'unanswered' | 'impossible'>();
  const erasures = useStore(erasuresSeen);
  const isErased = useRef(erasures).current !== erasures && dialog.quotesContent === true;
  const isConflict = error instanceof ApiError && error.code === 'CONFLICT';
  const isBusy = (isPending === true && progress === undefined) || restart === 'under way';
  const found = dialog.useObstacle?.();
  // What a try of one's own has changed is no obstacle to learning its answer.
  const obstacle = !isPending && !isInDoubt && found;
  const confirmButton = useRef<HTMLButtonElement>(null);

  // After the fields are enabled again, so that one of them can take the focus.
  useDidUpdate(() => {
    if (!error) return;
    confirmButton.current?.focus();
    if (isConflict && dialog.uniqueField) form.setFieldError(dialog.uniqueField, error.message);
    else if (!showIssues(form, error, dialog.aliases)) return;
    setPlacedError(error);
  }, [error]);

  // A conflict quotes the colleague's reason, which may be what was erased.
  useDidUpdate(() => {
    if (isConflict)
      submission.state.set({
        error: new ApiError('CONFLICT', 'Nothing was done, because something has changed.'),
      });
  }, [erasures]);

  // Back closes a dialog only if nothing is lost by that.
  useDidUpdate(() => {
    if (!wouldLoseSomething(open)) close(open);
  }, [useLocation().pathname]);

  async function submit(typed: Values): Promise<void> {
    if (submission.state.get().isPending || isBusy || isAskingToLeave || (isErased && !isInDoubt)) return;
    if (obstacle) return;
    const values = { ...typed, reason: (typed.reason as string).trim() };
    confirmButton.current?.focus();
    const answer = await submission.run(
      (send, onProgress) =>
        isAsking ? requestApproval(dialog, values, send) : dialog.submit(values, send, onProgress),
      dialog.patienceMs,
    );
    // Even a failure may have changed something.
    const refreshing = refreshPage();
    if (!answer) return;
    await caughtUp(refreshing, REFRESH_MS);
    if (openDialog.get() !== open) return;
    close(open);
    if (isAsking) showRequest(answer.result as FiledRequest);
    else dialog.onDone?.(answer.result, values);
  }

  function showRequest({ id, keys: [issued] }: FiledRequest): void {
    if (issued)
      issuedKey.set({ id: issued.principal, workspace: workspace.name, key: issued.key, change: id });
    dialog.onRequested?.();
    void navigate(`/changes/${id}`);
  }

  function leave(): void {
    if (isBusy) return;
    commitTyping();
    if (isPending || !wouldLoseSomething(open)) close(open);
    else setAskingToLeave(!isAskingToLeave);
  }

  async function startAgain(): Promise<void> {
    setRestart('under way');
    const askedAtMs = Date.now();
    await caughtUp(Promise.allSettled([refreshPage(), dialog.refresh?.()]), 4 * REFRESH_MS);
    if ((cache.getQueryState(['status'])?.dataUpdatedAt ?? 0) < askedAtMs) return setRestart('unanswered');
    const next = startedAgain(open);
    if (!next) setRestart('impossible');
    else if (openDialog.get() === open) openDialog.set(next);
  }

  const startAgainButton =
    restart === 'impossible' ? (
      <p>This can no longer be done from here. Copy any text that you want to keep, and then cancel.</p>
    ) : (
      <Button variant="default" size="xs" mt="xs" loading={isBusy} onClick={() => void startAgain()}>
        {restart === 'unanswered' ? 'No answer came. Try to start again' : 'Start again from what now holds'}
      </Button>
    );

  return (
    <Modal.Root
      opened
      size={dialog.size}
      onClose={leave}
      closeOnClickOutside={false}
      returnFocus={false}
      lockScroll={false}
    >
      <Modal.Overlay backgroundOpacity={0.35} />
      <Modal.Content>
        <Modal.Header>
          <Modal.Title>{dialog.title}</Modal.Title>
          <Modal.CloseButton aria-label="Close" disabled={isBusy} />
        </Modal.Header>
        <Modal.Body>
          <CheckedForm form={form} onSubmit={(values) => void submit(values)}>
            <p className="dialog-workspace" data-danger={dialog.danger || undefined}>
              In the workspace <strong>{workspace.name}</strong>
            </p>
            {dialog.description && !isErased && (
              <div className="dialog-description muted">{dialog.description}</div>
            )}
            {!open.approval.refusal && <ApprovalNotice open={open} />}
            <fieldset className="dialog-fields stack" disabled={isPending || isInDoubt}>
              {!isErased && dialog.fields?.(form)}
              {reasonLabel && <ReasonField form={form} label={reasonLabel} isFirst={!dialog.fields} />}
            </fieldset>
            {open.approval.refusal && <ApprovalNotice open={open} />}
            {open.displaced && <StartedAgain displaced={open.displaced} />}
            {isErased && !isPending && !isInDoubt && (
              <Alert color="yellow" title="Some content was erased after this opened">
                {startAgainButton}
              </Alert>
            )}
            {error && isInDoubt && (
              <Alert color="yellow" title="It is not known whether this was done">
                <p className="prose">
                  {error.message} Press “{confirm}” again: it sends the very same request, which acts only
                  once. {dialog.adviceInDoubt}
                </p>
              </Alert>
            )}
            {obstacle && !isErased && (
              <Alert color="yellow" title="Things have changed since this opened">
                {obstacle}
                {startAgainButton}
              </Alert>
            )}
            {error &&
              !isInDoubt &&
              !obstacle &&
              error !== placedError &&
              !(isAsking && isRefusedAlone(error)) && (
                <Alert color="red" className="failure" title={isConflict ? undefined : 'This was not done'}>
                  <p className="prose">{error.message}</p>
                  {isConflict && !isErased && startAgainButton}
                </Alert>
              )}
            {progress !== undefined && (
              <div>
                <Progress value={progress * 100} aria-label="Progress" />
                <p className="muted small">The server is working on it, and goes on if you close this.</p>
              </div>
            )}
            {isAskingToLeave ? (
              <div key="leave" className="dialog-buttons">
                <strong role="alert">
                  {isInDoubt
                    ? 'Leave without knowing? Check Activity before you do it anew.'
                    : 'Discard what you entered?'}
                </strong>
                <Button variant="default" autoFocus onClick={() => setAskingToLeave(false)}>
                  {isInDoubt ? 'Stay' : 'Keep editing'}
                </Button>
                <Button variant="light" color="red" onClick={() => close(open)}>
                  {isInDoubt ? 'Leave' : 'Discard'}
                </Button>
              </div>
            ) : (
              <div key="act" className="dialog-buttons">
                {isBusy && (
                  <span role="status" className="muted">
                    Waiting for the server…
                  </span>
                )}
                <Button variant="default" disabled={isBusy} onClick={leave}>
                  {progress === undefined ? 'Cancel' : 'Leave it running'}
                </Button>
                {/* It is never disabled, which would drop the focus. With a key, no double click spans its two meanings. */}
                <Button
                  key={confirm}
                  ref={confirmButton}
                  type="submit"
                  color={dialog.danger && !isAsking ? 'red' : undefined}
                  aria-busy={isPending}
                  aria-disabled={obstacle ? true : undefined}
                  data-disabled={obstacle ? true : undefined}
                  data-autofocus={(!dialog.fields && !reasonLabel) || undefined}
                >
                  {confirm}
                </Button>
              </div>
            )}
          </CheckedForm>
        </Modal.Body>
      </Modal.Content>
    </Modal.Root>
  );
}

function ReasonField({
  form,
  label,
  isFirst,
}: {
  form: Form<Values & { reason: string }>;
  label: string;
  isFirst: boolean;
}): ReactNode {
  return (
    <Textarea
      {...useField({ form, name: 'reason', label })}
      description="It goes on the record, with your name."
      rows={3}
      data-autofocus={isFirst || undefined}
    />
  );
}

function StartedAgain({ displaced }: { displaced: string[] }): ReactNode {
  return (
    <Alert color="blue" title="This now shows what holds">
      <p>Read it again before you confirm.</p>
      {displaced.map((text, index) => (
        <Textarea
          key={index}
          readOnly
          mt="xs"
          label="You had entered this, in a field that has since changed"
          value={text}
        />
      ))}
    </Alert>
  );
}
