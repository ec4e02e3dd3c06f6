import { randomUUID } from 'node:crypto';
import type { DocketClient, Recording } from '@docket/client';
import type { Notes } from './hook-notes';
import type { EventOf } from './hosts/host';
import { badInput } from './hosts/input';

const RECORDING = '{ recording { messages } }';
const RECORD = `mutation ($session: ID!, $role: MessageRole!, $text: String!) {
  recordMessage(session: $session, role: $role, text: $text) { position }
}`;

/** Not through a session object, which would leave a failure for a retry that this process will not see. */
export async function recordMessage(
  client: DocketClient,
  notes: Notes,
  { message, session, turn, time }: EventOf<'prompt' | 'turn-end' | 'session-end'>,
  signal: AbortSignal,
): Promise<void> {
  // Two hooks that see one message share its retry id. The next event ends that, since a user may say "yes" twice.
  const name = notes.digest(message, turn, time);
  for (const other of notes.names('said')) if (other !== name) notes.remove('said', other);
  if (!message?.text) return;
  if (session === undefined) throw badInput('needs a session_id');
  const { recording } = await client.request<{ recording: Recording }>(RECORDING, {}, { signal });
  if (recording.messages === false) return;
  const idempotencyKey = notes.add('said', name, randomUUID());
  const variables = { session, role: message.role, text: message.text.toWellFormed() };
  await client.request(RECORD, variables, { idempotencyKey, signal });
}
