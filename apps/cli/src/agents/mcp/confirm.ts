// Puts a tier's `confirm` to the user as an elicitation. The server sees neither the question nor the answer.
import { once } from 'node:events';
import { DocketError, type ConfirmRequest, type WaitOptions } from '@docket/client';
import { isJsonObject, reveal, type Json } from '@docket/json';
import { newOwnId, type Client } from './client';
import { memberAt, revisionOf, type Message } from './messages';
import type { WaitingCall } from './waiting-call';

const ELICIT = 'elicitation/create';
const ANSWER_WITHIN_MS = 300_000;
/** The user must be shown all of it, so more than this is not asked at all. */
const MAX_QUESTION_CHARACTERS = 100_000;
/** It has a field, since some clients accept a form with none by themselves. */
const FORM = {
  type: 'object',
  properties: { confirm: { type: 'boolean', title: 'Yes, run this call' } },
  required: ['confirm'],
};

/** Nothing, for a client that cannot show a form. The SDK then withdraws the call. */
export function confirmationFor(client: Client, call: WaitingCall): WaitOptions {
  const modes = memberAt(client.capabilitiesFor(call.first), 'elicitation');
  // One that names no mode has forms.
  if (!isJsonObject(modes) || (modes.form === undefined && modes.url !== undefined)) return {};
  return { onConfirm: (request) => askUser(client, call, request), confirmTimeoutMs: ANSWER_WITHIN_MS };
}

/** Rethrows, and tells the model why a question that was put got no yes. */
export function withUsersReason(error: unknown): never {
  if (!(error instanceof DocketError && error.code === 'UNCONFIRMED' && error.cause)) throw error;
  throw new Error(`${error.message} Do not repeat it: tell the user.`);
}

async function askUser(client: Client, call: WaitingCall, action: ConfirmRequest): Promise<boolean> {
  const params = { message: questionAbout(action), requestedSchema: FORM };
  // It is asked again if the client gives its request up, and then repeats it.
  for (;;) {
    const request = await call.latestRequest(action.signal);
    const ask = revisionOf(request) === undefined ? askByRequest : askByResult;
    const answer = await ask(client, call, request, params, action.signal);
    if (answer !== undefined) return readAnswer(answer);
  }
}

async function askByRequest(
  client: Client,
  call: WaitingCall,
  request: Message,
  params: object,
  signal: AbortSignal,
): Promise<Json | undefined> {
  const asking = new AbortController();
  const takeBack = (): void => {
    if (signal.aborted || !call.requests.includes(request)) asking.abort();
  };
  signal.addEventListener('abort', takeBack);
  call.events.on('leave', takeBack);
  takeBack();
  try {
    return (await client.request(ELICIT, params, request.id, asking.signal)).result ?? null;
  } catch {
    signal.throwIfAborted();
    return undefined;
  } finally {
    signal.removeEventListener('abort', takeBack);
    call.events.off('leave', takeBack);
  }
}

/** Under 2026-07-28 the question is a result, and the answer comes with a repeat of the call. */
async function askByResult(
  client: Client,
  call: WaitingCall,
  request: Message,
  params: object,
  signal: AbortSignal,
): Promise<Json | undefined> {
  const requestState = (call.question = newOwnId());
  call.leave(request, ANSWER_WITHIN_MS, 'The user gave no answer when asked to confirm it.');
  const inputRequests = { docket: { method: ELICIT, params: { mode: 'form', ...params } } };
  void client.answer(request, { resultType: 'input_required', inputRequests, requestState });
  const [repeat] = (await once(call.events, 'join', { signal })) as [Message];
  if (repeat.params.requestState !== requestState) return undefined;
  return memberAt(repeat.params, 'inputResponses', 'docket') ?? null;
}

function questionAbout({ tool, args, tree, patch }: ConfirmRequest): string {
  const what = tool === undefined ? `patch the tree ${JSON.stringify(tree)}` : `call ${JSON.stringify(tool)}`;
  const question = `Docket asks you to confirm. The agent wants to ${what} with:\n${JSON.stringify(patch ?? args, null, 2)}`;
  if (question.length > MAX_QUESTION_CHARACTERS) throw new Error('It is too long to be shown to the user.');
  return reveal(question);
}

/** Only a yes or a no is recorded as the user's word. Anything else withdraws the call. */
function readAnswer(answer: Json): boolean {
  const [action, confirm] = [memberAt(answer, 'action'), memberAt(answer, 'content', 'confirm')];
  if (action === 'decline') return false;
  if (action === 'accept' && typeof confirm === 'boolean') return confirm;
  throw new Error(action === 'cancel' ? 'The user dismissed the question.' : 'The client gave no yes or no.');
}
