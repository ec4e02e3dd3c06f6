// The form and its answer. Whatever comes from a file is only ever set as text.
import { answerTo, count, notChecked, UNFIT_BROWSER, type Answer } from '../src/answer';
import { check, type Verified } from '../src/check';
import { canCheck } from '../src/platform/self-test';

const byId = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;

const form = byId<HTMLFormElement>('form');
const inputs = {
  file: byId<HTMLInputElement>('file'),
  key: byId<HTMLTextAreaElement>('key'),
  since: byId<HTMLInputElement>('since'),
  excerpt: byId<HTMLInputElement>('excerpt'),
};
const answerBox = byId('answer');
const progressBox = byId('progress');
const removeSince = byId('remove-since');

let running = new AbortController();

function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** An answer belongs to the inputs that it was found for, so any change ends it. */
function clear(): void {
  running.abort();
  answerBox.replaceChildren();
  delete answerBox.dataset.tone;
  progressBox.hidden = true;
  removeSince.hidden = !inputs.since.files?.length;
}

function show({ tone, headline, lead, sections }: Answer): void {
  progressBox.hidden = true;
  answerBox.dataset.tone = tone;
  answerBox.replaceChildren(
    element('h2', headline),
    element('p', lead),
    ...sections.flatMap(({ title, points }) => [
      element('h3', title),
      element('ul', ...points.map((point) => element('li', point))),
    ]),
  );
  answerBox.scrollIntoView({ block: 'nearest' });
}

function showProgress(share: number, events: number): void {
  progressBox.hidden = false;
  byId<HTMLProgressElement>('bar').value = share;
  byId('done').textContent =
    `Checking: ${Math.floor(share * 100)}%, ${count(events, 'event')} so far. Nothing is proved until the end.`;
}

function offerCheckpoint({ note, size }: Verified, signal: AbortSignal): void {
  const href = URL.createObjectURL(new Blob([note]));
  signal.addEventListener('abort', () => URL.revokeObjectURL(href));
  const link = Object.assign(element('a', "Save this file's checkpoint"), {
    href,
    download: `checkpoint-${size}.txt`,
  });
  answerBox.append(element('p', link, ', to hold a later file against it.'));
}

async function run(): Promise<void> {
  clear();
  const { signal } = (running = new AbortController());
  const [file, since] = [inputs.file.files?.[0], inputs.since.files?.[0]];
  try {
    const outcome = await check(
      { file, since, key: inputs.key.value, excerpt: inputs.excerpt.checked },
      { signal, onProgress: showProgress },
    );
    if (signal.aborted) return;
    show(answerTo(outcome, file?.name ?? ''));
    if (outcome.kind === 'verified') offerCheckpoint(outcome, signal);
    if (outcome.kind === 'notChecked') inputs[outcome.input].focus();
  } catch (error) {
    if (!signal.aborted)
      show(notChecked(`The check broke off, and says nothing about the file: ${String(error)}`));
  }
}

async function start(): Promise<void> {
  byId('no-script').remove();
  if (!(await canCheck())) return show(UNFIT_BROWSER);
  // Choosing the same file again, which may have changed on disk, is told as a "cancel".
  for (const type of ['input', 'change', 'cancel']) form.addEventListener(type, clear);
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    void run();
  });
  byId('stop').addEventListener('click', clear);
  removeSince.addEventListener('click', () => {
    inputs.since.value = '';
    clear();
  });
  form.hidden = false;
}

void start();
