import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { atEnd } from './stores';

/** A port on loopback that leads to a database and can be moved to another, as a virtual address is in a failover. */
export class DatabaseAddress {
  url = '';
  private isHeld: (message: string) => boolean = () => false;
  private readonly held: (() => void)[] = [];
  private freezing: { text: string; bytes: number } | undefined;
  isFrozen = false;
  private readonly sockets = new Set<Socket>();

  private constructor(private target: URL) {}

  static async open(databaseUrl: string) {
    const address = new DatabaseAddress(new URL(databaseUrl));
    const server = createServer({ noDelay: true }, (client) => address.join(client));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    address.url = Object.assign(new URL(databaseUrl), { port: (server.address() as AddressInfo).port }).href;
    atEnd(() => {
      server.close();
      address.disconnect();
    });
    return address;
  }

  /** For new connections. */
  moveTo(databaseUrl: string) {
    this.target = new URL(databaseUrl);
  }

  /** Keeps back the rest of each connection on which such a message is sent. */
  hold(isHeld: (message: string) => boolean) {
    this.isHeld = isHeld;
    return {
      count: () => this.held.length,
      release: () => {
        this.isHeld = () => false;
        for (const resume of this.held.splice(0)) resume();
      },
    };
  }

  /** As if its client were stopped: passes nothing more either way, once the start of such a message has gone. */
  freezeAt(text: string, bytes = Infinity) {
    this.freezing = { text, bytes };
  }

  freeze() {
    this.isFrozen = true;
    for (const socket of this.sockets) socket.unpipe().pause();
  }

  disconnect() {
    for (const socket of this.sockets) socket.destroy();
  }

  private join(client: Socket) {
    const database = connect({ port: Number(this.target.port), host: '127.0.0.1', noDelay: true });
    for (const socket of [client, database]) {
      this.sockets.add(socket);
      socket.on('error', () => undefined);
      socket.on('close', () => [client, database].forEach((each) => each.destroy()));
    }
    if (this.isFrozen) return;
    database.pipe(client);
    client.on('data', (bytes) => {
      if (this.freezing && bytes.includes(this.freezing.text)) {
        database.write(bytes.subarray(0, this.freezing.bytes));
        return this.freeze();
      }
      if (this.isHeld(bytes.toString('latin1'))) {
        database.cork();
        this.held.push(() => database.uncork());
      }
      database.write(bytes);
    });
  }
}
