import { Refusal } from '@docket/events';
import type { Caller } from '../workspaces/caller';

/** A long search gives way to decisions, and ends when nobody waits for it, as when someone types on. */
export async function* paced<Part>(
  { workspace, whenGone }: Caller,
  parts: AsyncIterable<Part>,
): AsyncGenerator<Part> {
  const pace = workspace.pacer.begin();
  for await (const part of parts) {
    yield part;
    if (whenGone?.().aborted) throw new Refusal('UNAVAILABLE', 'The request was given up.');
    await pace();
  }
}
