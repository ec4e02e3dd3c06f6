import { Chain, type Linked } from './chain';
import { bytesOf, flattenSession, restoreSession, type FlatSession, type Session } from './session';

/** Past any of these, the longest idle sessions are closed. */
export const OPEN_SESSION_LIMITS = {
  perAgent: 10_000,
  bytesPerAgent: 32 * 1024 * 1024,
  bytes: 96 * 1024 * 1024,
};

interface Link extends Linked<Link> {
  session: Session;
}

interface Load {
  byIdleness: Chain<Link>;
  bytes: number;
}

interface Entry {
  amongAll: Link;
  amongAgents: Link;
  bytes: number;
}

/** The open sessions, with what it takes to find the next that must be closed. */
export class SessionBook {
  private readonly byKey = new Map<string, Entry>();
  private readonly whole: Load = { byIdleness: new Chain(), bytes: 0 };
  private readonly byAgent = new Map<string, Load>();
  private readonly crowded = new Set<Load>();
  private readonly broken = new Set<Session>();

  constructor(sessions: Iterable<FlatSession> = []) {
    for (const flat of sessions) this.put(restoreSession(flat));
  }

  get size(): number {
    return this.byKey.size;
  }

  /** The longest idle first. */
  all(): FlatSession[] {
    return Array.from(this.whole.byIdleness, ({ session }) => flattenSession(session));
  }

  /** Like `all`, but it copies a session only when that is read. So the book must not change meanwhile. */
  allLazily(): readonly FlatSession[] {
    const sessions = Array.from(this.whole.byIdleness, ({ session }) => session);
    const get = (_: unknown, key: string | symbol): unknown => {
      const session = typeof key === 'string' ? sessions[Number(key)] : undefined;
      return session ? flattenSession(session) : Reflect.get(sessions, key);
    };
    return new Proxy(sessions, { get }) as unknown as FlatSession[];
  }

  keys(): Iterable<string> {
    return this.byKey.keys();
  }

  get(key: string | undefined): Session | undefined {
    return key === undefined ? undefined : this.byKey.get(key)?.amongAll.session;
  }

  /** Call with a session that is new or has just been changed. It becomes the least idle. */
  put(session: Session): void {
    const known = this.byKey.get(session.key);
    const entry = known ?? { amongAll: { session }, amongAgents: { session }, bytes: 0 };
    const load = this.byAgent.get(session.agent) ?? { byIdleness: new Chain<Link>(), bytes: 0 };
    if (known) this.unlist(entry, load);
    else {
      this.byKey.set(session.key, entry);
      this.byAgent.set(session.agent, load);
    }
    entry.bytes = bytesOf(session);
    this.whole.byIdleness.append(entry.amongAll);
    load.byIdleness.append(entry.amongAgents);
    this.addBytes(load, entry.bytes);
    if (session.broken) this.broken.add(session);
  }

  remove(key: string): void {
    const entry = this.byKey.get(key);
    if (!entry) return;
    const { session } = entry.amongAll;
    const load = this.byAgent.get(session.agent) as Load;
    this.unlist(entry, load);
    this.byKey.delete(key);
    this.broken.delete(session);
    if (load.byIdleness.size === 0) this.byAgent.delete(session.agent);
  }

  breakAll(cause: NonNullable<Session['broken']>): void {
    for (const { session } of this.whole.byIdleness) {
      session.broken ??= cause;
      this.broken.add(session);
    }
  }

  firstBroken(): Session | undefined {
    return this.broken.size === 0 ? undefined : this.broken.values().next().value;
  }

  longestIdle(): Session | undefined {
    return this.whole.byIdleness.oldest?.session;
  }

  /** The one to close while a limit is passed. The workspace's limit falls on the agent that holds the most. */
  firstCrowdedOut(): Session | undefined {
    for (const load of this.crowded) return load.byIdleness.oldest?.session;
    if (this.whole.bytes <= OPEN_SESSION_LIMITS.bytes) return undefined;
    const heaviest = [...this.byAgent.values()].reduce((most, load) =>
      load.bytes > most.bytes ? load : most,
    );
    return heaviest.byIdleness.oldest?.session;
  }

  private unlist({ amongAll, amongAgents, bytes }: Entry, load: Load): void {
    this.whole.byIdleness.remove(amongAll);
    load.byIdleness.remove(amongAgents);
    this.addBytes(load, -bytes);
  }

  private addBytes(load: Load, bytes: number): void {
    this.whole.bytes += bytes;
    load.bytes += bytes;
    const { perAgent, bytesPerAgent } = OPEN_SESSION_LIMITS;
    if (load.byIdleness.size > perAgent || load.bytes > bytesPerAgent) this.crowded.add(load);
    else if (this.crowded.size > 0) this.crowded.delete(load);
  }
}
