import { createHash, randomUUID } from 'node:crypto';
import type { DocketClient, Session } from '@docket/client';
import { describeError } from '../../calls';
import { inOneSession, type Agent, type OpenService } from '../service';
import { admit } from './access';
import { Connection } from './connection';
import { HttpRefusal, noSuchSession } from './refusal';

const KEY_CHECK_MS = 10_000;
/** No one key may take more than this share of the sessions. */
const SHARE_OF_ONE_KEY = 1 / 4;
const IS_OPEN = 'query ($id: ID!) { session(id: $id) { open } }';

export interface ConnectionOptions {
  workspace: string;
  maxSessions: number;
  idleMs: number;
  connect: (key: string) => DocketClient;
  open: OpenService;
}

export interface Caller {
  key: string;
  /** The Docket session that it names, if any. */
  session?: string;
}

/** The callers' connections. Each is found under its owner's key, so no other key can name it. */
export class Connections {
  private readonly all = new Map<string, Connection>();
  /** Those that have been stopped are here until their servers have ended. */
  private readonly living = new Set<Connection>();
  /** The session of each key that names none. It outlives a connection, or idling would clear what rules remember. */
  private readonly standingSessions = new Map<string, string>();
  private readonly timer: NodeJS.Timeout;
  private isClosed = false;

  constructor(private readonly options: ConnectionOptions) {
    this.timer = setInterval(() => this.sweep(), Math.min(options.idleMs, KEY_CHECK_MS));
  }

  find({ key }: Caller, id: string): Connection {
    const connection = this.get(key, 'handshake', id);
    if (!connection) throw noSuchSession();
    return connection;
  }

  /** Gives the client for a key that may be here. It is asked before a body is read. */
  async admit({ key, session = '' }: Caller): Promise<DocketClient> {
    const known = this.get(key, 'stateless', session);
    if (known) return known.agent.docket;
    const docket = this.options.connect(key);
    await admit(docket, this.options.workspace);
    return docket;
  }

  begin({ key, session }: Caller, docket: DocketClient): { id: string; connection: Connection } {
    const id = randomUUID();
    const agent = session === undefined ? inOneSession(docket) : inNamedSession(docket, session);
    return { id, connection: this.add(key, 'handshake', id, agent) };
  }

  /** Under 2026-07-28 there is no handshake, so a key's requests share one connection for each session. */
  async stateless({ key, session }: Caller, docket: DocketClient): Promise<Connection> {
    const known = this.get(key, 'stateless', session ?? '');
    if (known) return known;
    const agent = inNamedSession(docket, session ?? (await this.standingSession(digestOf(key), docket)));
    return this.get(key, 'stateless', session ?? '') ?? this.add(key, 'stateless', session ?? '', agent);
  }

  async close(reason: string): Promise<void> {
    this.isClosed = true;
    clearInterval(this.timer);
    for (const connection of this.living) connection.stop(reason);
    await Promise.all([...this.living].map(({ ended }) => ended));
  }

  private get(key: string, kind: string, id: string): Connection | undefined {
    const connection = this.all.get(`${digestOf(key)} ${kind} ${id}`);
    return connection?.isStopped ? undefined : connection;
  }

  private add(key: string, kind: 'handshake' | 'stateless', id: string, agent: Agent): Connection {
    const { maxSessions, open } = this.options;
    const owner = digestOf(key);
    if (this.isClosed) throw new HttpRefusal(503, 'The proxy is stopping.');
    if (this.living.size >= 2 * maxSessions)
      throw new HttpRefusal(503, 'Too many sessions are still ending.');
    const active = (): Connection[] => [...this.living].filter(({ isStopped }) => !isStopped);
    const share = Math.ceil(maxSessions * SHARE_OF_ONE_KEY);
    if (
      !makeRoom(
        active().filter((each) => each.owner === owner),
        share,
      )
    )
      throw new HttpRefusal(
        429,
        `One key may have ${share} of the sessions at most. End one, or see --max-sessions.`,
      );
    if (!makeRoom(active(), maxSessions))
      throw new HttpRefusal(503, `All ${maxSessions} sessions are in use. See --max-sessions.`);

    const name = `${owner} ${kind} ${id}`;
    const connection = new Connection(owner, agent, kind === 'stateless', open);
    this.all.set(name, connection);
    this.living.add(connection);
    void connection.ended.then(() => {
      this.living.delete(connection);
      if (this.all.get(name) === connection) this.all.delete(name);
    });
    return connection;
  }

  /** A new one begins only when Docket has closed the last. */
  private async standingSession(owner: string, docket: DocketClient): Promise<string> {
    const id = this.standingSessions.get(owner);
    if (id !== undefined) {
      const { session } = await docket
        .request<{ session: Pick<Session, 'open'> | null }>(IS_OPEN, { id })
        .catch((error: unknown) => {
          throw new HttpRefusal(503, describeError(error));
        });
      if (session?.open !== false) return id;
    }
    const fresh = randomUUID();
    this.standingSessions.set(owner, fresh);
    return fresh;
  }

  private sweep(): void {
    const checks = new Map<string, Promise<void>>();
    for (const connection of this.living) {
      const { owner, agent, idleMs, isStopped } = connection;
      if (isStopped) continue;
      if (idleMs >= this.options.idleMs) connection.stop('The session was idle for too long.');
      const check = checks.get(owner) ?? admit(agent.docket, this.options.workspace);
      checks.set(owner, check);
      check.catch((error: unknown) => {
        if (error instanceof HttpRefusal && error.status !== 503) connection.stop(error.message);
      });
    }
  }
}

export function digestOf(key: string): string {
  return createHash('sha256').update(key).digest('hex');
}

/** Other connections may be in it too, so it is left for Docket or the harness to close. */
function inNamedSession(docket: DocketClient, id: string): Agent {
  try {
    const session = docket.session(id);
    return { docket, session: () => session };
  } catch (error) {
    throw new HttpRefusal(400, `The header Docket-Session does not fit. ${describeError(error)}`);
  }
}

/** Gives whether there is room for one more, after ending the longest abandoned one if need be. */
function makeRoom(connections: Connection[], limit: number): boolean {
  if (connections.length < limit) return true;
  const [oldest] = connections.filter(({ isAbandoned }) => isAbandoned).sort((a, b) => b.idleMs - a.idleMs);
  oldest?.stop('The session made way for a new one.');
  return oldest !== undefined;
}
