// Whether the host's settings still hold the hook as `connect` wrote it.
import { existsSync } from 'node:fs';
import { jsonEqual, type JsonObject } from '@docket/json';
import { HOSTS } from '../hosts';
import type { Connection } from './connection';
import { commandFor } from './enrol';
import { fault, ok, warning, type Finding } from './finding';
import { isTracked } from './git';
import { gateEvent, hooksFor, hostTimeoutSeconds } from './hook-entries';
import { HOST_CHECKS } from './host-checks';
import { readScope } from './layouts';
import { findHooks, matchesAll, type Installed, type Wanted } from './merge';
import { repositoryOf, showPath } from './places';

/** `gate` is the hook that runs before each call, if it is one that `connect` wrote and so is safe to run. */
export async function checkHook(
  connection: Connection,
  folder: string,
): Promise<{ findings: Finding[]; gate?: Installed }> {
  const again = `Run: ${commandFor('connect', connection)}`;
  const { host, root, program } = connection;
  const files = await readScope(connection);
  const file = files.find(({ value }) => findHooks(value).length > 0);
  if (!file) {
    const message = `The hook is missing from ${showPath(files[0]?.path ?? '')}, so nothing is guarded.`;
    return { findings: [fault('hook', message, again)] };
  }
  const [hooks, place] = [findHooks(file.value), showPath(file.path)];
  const wanted = hooksFor(connection);
  const problems = [...new Set(wanted.flatMap((each) => problemWith(each, hooks, connection) ?? []))].map(
    (problem) => fault('hook', `In ${place}, ${problem}.`, again),
  );
  for (const path of program.filter((each) => !existsSync(each)))
    problems.push(fault('hook', `${showPath(path)} has moved, so every call is blocked.`, again));
  const findings = problems.length > 0 ? problems : [ok('hook', `The hook is in ${place}.`)];
  if (root !== null && isTracked(file.path))
    findings.push(
      warning(
        'hook',
        `Git tracks ${place}, and the hook holds this machine's paths. On another, it blocks every call until someone connects there.`,
        `Leave the change uncommitted, or disconnect and run: docket connect ${host} --user`,
      ),
    );
  if (root !== null && folder !== root && !isReadFrom(folder, root, file.path))
    findings.push(
      fault(
        'hook',
        `${HOSTS[host].title} does not read ${place} if it is started in this folder.`,
        `Start it in ${root}, or run: docket connect ${host} --user`,
      ),
    );
  findings.push(...(await HOST_CHECKS[host]({ root, folder, file: file.path, hooks })));
  const isOurs = ({ command, event }: Installed): boolean =>
    event === gateEvent(host) && wanted.some(({ handler }) => command === (handler.bash ?? handler.command));
  return { findings, gate: hooks.find(isOurs) };
}

/** From below, a host looks only to the top of the repository, and not for every file. */
function isReadFrom(folder: string, root: string, file: string): boolean {
  return repositoryOf(folder) === root && !/\.(gemini|claude)\/settings\.json$/.test(file);
}

function problemWith(
  { event, handler }: Wanted,
  hooks: Installed[],
  connection: Connection,
): string | undefined {
  const found = hooks.filter((each) => each.event === event);
  const hook = found.find(matchesAll);
  if (!hook)
    return found[0]
      ? `the ${event} hook sees only the tools "${found[0].matcher}"`
      : `the ${event} hook is missing`;
  if (!jsonEqual(withoutTimeout(hook.handler), withoutTimeout(handler)))
    return `the ${event} hook is not as "docket connect" wrote it`;
  const seconds = hostTimeoutSeconds(connection.host, hook.handler);
  if (event !== gateEvent(connection.host) || seconds > connection.timeoutSeconds) return undefined;
  return `the timeout of ${seconds} s is too short for the hook's own ${connection.timeoutSeconds} s, and ${HOSTS[connection.host].title} may run a call whose hook times out`;
}

function withoutTimeout(handler: JsonObject): JsonObject {
  return { ...handler, timeout: null, timeoutSec: null };
}
