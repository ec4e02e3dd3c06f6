import { UsageError } from '../../failure';
import { loadKey, type Connection } from './connection';
import { commandFor } from './enrol';
import { fault, type Finding } from './finding';
import { checkHook } from './hook-checks';
import { givenKey } from './identity';
import { checkAdminKey, checkKeyFile } from './key-checks';
import { showPath } from './places';
import { checkServer } from './server-checks';

/** Every check of one connection, for a host that is started in `folder`. It changes and records nothing. */
export async function examine(connection: Connection, folder: string): Promise<Finding[]> {
  const again = commandFor('connect', connection);
  const { findings, gate } = await checkHook(connection, folder).catch((error: unknown) => {
    if (!(error instanceof UsageError)) throw error;
    return { findings: [fault('hook', error.message, `Mend the file, and run: ${again}`)], gate: undefined };
  });
  const agentKey = await loadKey(connection);
  if (agentKey === undefined) {
    const message = `There is no key in ${showPath(connection.keyFile)}.`;
    return [...findings, fault('key', message, `With an admin's key in DOCKET_KEY, run: ${again}`)];
  }
  const keys = { agentKey, givenKey: await givenKey(connection.url) };
  return [
    ...findings,
    ...(await checkKeyFile(connection, agentKey)),
    ...(await checkAdminKey(connection.root ?? folder)),
    ...(await checkServer(connection, keys, gate)),
  ];
}
