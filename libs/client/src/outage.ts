import type { Connection } from './connection';
import { isPassing, within } from './errors';
import { OUTAGE_PAUSE_MS } from './judgment';
import { pause } from './pause';

/** Asks until there is an answer or a refusal, and warns of the problem once. */
export async function outlastingOutages<T>(
  connection: Connection,
  problem: string,
  ask: () => Promise<T>,
  signal: AbortSignal | undefined,
): Promise<T> {
  for (let failures = 0; ; failures++) {
    try {
      return await ask();
    } catch (error) {
      if (!isPassing(error)) throw error;
      if (failures === 0) connection.warn(within(`${problem}, and keeps trying`, error));
    }
    await pause(OUTAGE_PAUSE_MS, signal);
  }
}
