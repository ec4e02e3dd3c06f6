import type { DocketClient, DocketSession } from '@docket/client';
import { warn } from '../../output';
import { describeError } from '../calls';

/** Its client is waiting for this process to end, and a session that is left open closes when it is idle. */
const END_TIMEOUT_MS = 1000;

/** Runs one connection as one session. One that never asks for its session leaves no trace. */
export async function inOneSession<T>(
  docket: DocketClient,
  serve: (session: () => DocketSession) => Promise<T>,
): Promise<T> {
  let session: DocketSession | undefined;
  try {
    return await serve(() => (session ??= docket.session()));
  } finally {
    await session
      ?.end({ signal: AbortSignal.timeout(END_TIMEOUT_MS) })
      .catch((error: unknown) => warn(`docket: The session was not ended: ${describeError(error)}`));
  }
}
