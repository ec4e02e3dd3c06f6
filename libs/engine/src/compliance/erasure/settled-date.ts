import { readFile } from 'node:fs/promises';
import { decodeLeaf } from '@docket/events';
import { writeFileDurably, type WorkspaceLedger } from '@docket/ledger';

const DAY_MS = 86_400_000;

/**
 * A date that has surely passed, for work that cannot be undone. Nothing tells a clock that has jumped ahead from a
 * long sleep, except that it comes back. So a reading of the clock counts only once it is a day old.
 */
export class SettledDate {
  /** `file` keeps readings over restarts, for a ledger too quiet to hold any of its own. */
  constructor(private readonly file: string) {}

  async of(ledger: WorkspaceLedger, nowMs: number): Promise<string> {
    const { history, calendar } = ledger;
    const size = await history.sizeBeforeDate(new Date(nowMs - DAY_MS + 1).toISOString(), ledger.size);
    const [event] = size === 0 ? [] : (await history.readAt([size - 1])).map(decodeLeaf);
    const recordedMs = event ? Date.parse(calendar.dateOf(event.time)) : 0;
    return new Date(Math.max(recordedMs, await this.takeReading(nowMs))).toISOString();
  }

  /** Gives the latest earlier reading that is a day old, or 0. */
  private async takeReading(nowMs: number): Promise<number> {
    const text = await readFile(this.file, 'utf8').catch(() => '');
    // One that lies ahead came from a clock that has since come back.
    const readings = text
      .split('\n')
      .map(Date.parse)
      .filter((ms) => ms <= nowMs);
    const settledMs = Math.max(0, ...readings.filter((ms) => ms <= nowMs - DAY_MS));
    if (!readings.some((ms) => ms > settledMs)) {
      const lines = [settledMs, nowMs].map((ms) => `${new Date(ms).toISOString()}\n`);
      await writeFileDurably(this.file, lines.join(''));
    }
    return settledMs;
  }
}
