import type { Connection } from './connection';
import { misfit } from './errors';

/** How long an answer stands for all of a client's sessions. */
const FRESH_MS = 2000;

/** Knows whether the policy asks for messages. */
export class Recording {
  private latest?: { askedAtMs: number; answer: Promise<boolean> };

  constructor(private readonly connection: Connection) {}

  /** As the server has said since that moment, by `performance.now`. */
  asksForMessages(sinceMs = performance.now() - FRESH_MS): Promise<boolean> {
    if (this.latest && this.latest.askedAtMs >= sinceMs) return this.latest.answer;
    const latest = (this.latest = { askedAtMs: performance.now(), answer: this.ask() });
    latest.answer.catch(() => {
      if (this.latest === latest) this.latest = undefined;
    });
    return latest.answer;
  }

  private async ask(): Promise<boolean> {
    const { messages } = await this.connection.send({ method: 'GET', path: '/v1/recording' }, {});
    if (typeof messages !== 'boolean') throw misfit('the question of what to record');
    return messages;
  }
}
