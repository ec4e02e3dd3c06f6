import { fstatSync } from 'node:fs';
import type { DocketClient } from '@docket/client';
import { warn } from '../../output';
import { describeError, onStopSignal } from '../calls';
import { Client } from './client';
import { readLines, writeLine } from './lines';
import { readMessage, refusalResponse } from './messages';
import { inOneSession, type OpenService, type Service } from './service';

const PARENT_POLL_MS = 500;

/** Serves the one client on standard input and output. Gives the exit status. */
export async function serveStdio(docket: DocketClient, open: OpenService): Promise<number> {
  const parent = process.ppid;
  const agent = inOneSession(docket);
  const client = new Client((line) => writeLine(process.stdout, line));
  const service = await open(agent, client);
  onStopSignal((signal) => service.stop(`Docket's MCP command was stopped by ${signal}.`, signal));
  const hangUp = (): void => service.stop('The client has gone.');
  process.stdout.once('error', hangUp);

  void listen(client, service).then(() => {
    service.finish();
    // A script that pipes in its requests waits for the calls that run. A client that has died does not.
    if (!fstatSync(process.stdout.fd).isFile())
      setInterval(() => process.ppid !== parent && hangUp(), PARENT_POLL_MS).unref();
  });
  const status = await service.ended;
  process.stdin.destroy();
  await agent.end();
  return status;
}

async function listen(client: Client, service: Service): Promise<void> {
  try {
    for await (const line of readLines(process.stdin)) {
      const message = readMessage(line);
      if (message && 'error' in message) {
        warn(`docket: A message was refused. ${message.error.message}`);
        await client.send(refusalResponse(message));
      } else if (message) {
        await service.receive(message);
      }
    }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_STREAM_PREMATURE_CLOSE')
      warn(`docket: ${describeError(error)}`);
  }
}
