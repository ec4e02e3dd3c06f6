import { Refusal } from '@docket/events';

/** The memory that large requests hold until they are answered. One key may take half. */
export class RequestMemory {
  private total = 0;
  private readonly byKey = new Map<string, number>();
  private readonly byRequest = new WeakMap<object, { key: string; bytes: number }>();

  constructor(private readonly limitBytes: number) {}

  /** Replaces what the request held. One that is alone always fits, or it could never be sent. */
  hold(request: object, key: string, bytes: number): void {
    this.release(request);
    const own = this.byKey.get(key) ?? 0;
    const isKeyFull = own > 0 && own + bytes > this.limitBytes / 2;
    if (isKeyFull || (this.total > 0 && this.total + bytes > this.limitBytes)) {
      const whose = isKeyFull ? "This key's large requests are at their half of" : 'Large requests are at';
      throw new Refusal(
        'RATE_LIMITED',
        `${whose} the limit of ${this.limitBytes} queued bytes. Retry shortly.`,
      );
    }
    this.byRequest.set(request, { key, bytes });
    this.add(key, bytes);
  }

  release(request: object): void {
    const held = this.byRequest.get(request);
    if (!held) return;
    this.byRequest.delete(request);
    this.add(held.key, -held.bytes);
  }

  private add(key: string, bytes: number): void {
    const own = (this.byKey.get(key) ?? 0) + bytes;
    if (own > 0) this.byKey.set(key, own);
    else this.byKey.delete(key);
    this.total += bytes;
  }
}
